//! Changing a settings file while its comments and layout stay.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, ser::ValueSerializer};
use ts_rs::TS;

use crate::{Dirs, Project, TeamFile, UserFile, files, settings, trust};

const BOM: char = '\u{feff}';

/// Whom a choice is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ConfigScope")]
pub enum Scope {
    /// The person, in every project.
    User,
    /// The person, in one project.
    Project,
    /// Everyone who works in the repository.
    Team,
}

/// An edit of one file that has not been saved yet.
pub struct Draft {
    pub file: PathBuf,
    pub before: Option<String>,
    document: DocumentMut,
    /// The tables that lead to the scope's own.
    prefix: Vec<String>,
    team_of: Option<Project>,
    dirs: Dirs,
}

impl Draft {
    pub fn open(dirs: &Dirs, scope: Scope, project: Option<&Project>) -> Result<Self> {
        let project = || project.context("that choice needs a project");
        let team_of = (scope == Scope::Team).then(project).transpose()?.cloned();
        let file = team_of.as_ref().map_or_else(|| dirs.config_file(), Project::team_file);
        let before = settings::read_text(&file)?;
        let text = before.as_deref().unwrap_or("version = 1\n");
        settings::parse::<toml::Table>(&file, text)?;
        let document: DocumentMut = text.parse()?;
        let mut prefix = Vec::new();
        if scope == Scope::Project {
            let project = project()?;
            let mut known =
                document.get("projects").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
            let key = known.find(|(folder, _)| project.is_named_by(folder, dirs)).map(|(folder, _)| folder.to_owned());
            prefix = vec!["projects".to_owned(), key.unwrap_or_else(|| dirs.abbreviate(&project.root))];
        }
        Ok(Self { file, before, document, prefix, team_of, dirs: dirs.clone() })
    }

    /// Sets the value at `path`, such as `["guard", "modes", "lockfiles"]`.
    pub fn set(&mut self, path: &[&str], value: &impl Serialize) -> Result<()> {
        let mut value = value.serialize(ValueSerializer::new())?;
        let (table, key) = self.parent_of(path)?;
        match table.get_mut(key) {
            Some(Item::Value(old)) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            _ => drop(table.insert(key, Item::Value(value))),
        }
        Ok(())
    }

    pub fn unset(&mut self, path: &[&str]) -> Result<()> {
        let (table, key) = self.parent_of(path)?;
        table.remove(key);
        Ok(())
    }

    /// Adds an entry to the list of tables at `path`, such as `["guard", "rules"]`.
    pub fn push(&mut self, path: &[&str], entry: &impl Serialize) -> Result<()> {
        let entry = toml_edit::ser::to_document(entry)?.as_table().clone();
        self.list_at(path)?.push(entry);
        Ok(())
    }

    /// Removes the entries of the list at `path` that `matches`, and counts them.
    pub fn remove_where<T: serde::de::DeserializeOwned>(
        &mut self,
        path: &[&str],
        matches: impl Fn(&T) -> bool,
    ) -> Result<usize> {
        let list = self.list_at(path)?;
        let before = list.len();
        list.retain(|entry| {
            !toml_edit::de::from_document(DocumentMut::from(entry.clone())).is_ok_and(|entry| matches(&entry))
        });
        Ok(before - list.len())
    }

    /// The file as it would be saved. Fails if Tenterhook would not accept it.
    pub fn after(&self) -> Result<String> {
        let before = self.before.as_deref().unwrap_or_default();
        let mut text = self.document.to_string();
        if before.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if before.starts_with(BOM) && !text.starts_with(BOM) {
            text.insert(0, BOM);
        }
        let fits = text.len() as u64 <= settings::MAX_FILE_BYTES;
        ensure!(fits, "{} was not changed: it would be larger than the limit of 1 MiB", self.file.display());
        let checked = match self.team_of {
            Some(_) => settings::parse::<TeamFile>(&self.file, &text).map(drop),
            None => settings::parse::<UserFile>(&self.file, &text).map(drop),
        };
        if let Err(problem) = checked {
            bail!("{} was not changed: {}", self.file.display(), problem.cause);
        }
        Ok(text)
    }

    pub fn save(&self) -> Result<()> {
        let after = self.after()?;
        let is_untouched = settings::read_text(&self.file)? == self.before;
        ensure!(is_untouched, "{} was changed by another program just now; try again", self.file.display());
        files::write_private(&self.file, after.as_bytes())
            .with_context(|| format!("could not write {}", self.file.display()))?;
        // The person's own edit needs no second look, but it must not bless what someone else put there.
        if let Some(project) = &self.team_of
            && self.before.as_deref().is_none_or(|before| trust::holds_nothing_untrusted(&self.dirs, project, before))
        {
            trust::grant(&self.dirs, project, &after)?;
        }
        Ok(())
    }

    fn list_at(&mut self, path: &[&str]) -> Result<&mut ArrayOfTables> {
        let (table, key) = self.parent_of(path)?;
        let item = table.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        if let Some(inline) = item.as_array() {
            let tables = inline.iter().filter_map(|entry| Some(entry.as_inline_table()?.clone().into_table()));
            *item = Item::ArrayOfTables(tables.collect());
        }
        item.as_array_of_tables_mut().with_context(|| format!("`{}` is not a list", path.join(".")))
    }

    fn parent_of<'key>(&mut self, path: &[&'key str]) -> Result<(&mut dyn TableLike, &'key str)> {
        let (key, parents) = path.split_last().context("no setting was named")?;
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for name in self.prefix.iter().map(String::as_str).chain(parents.iter().copied()) {
            let mut new = Table::new();
            new.set_implicit(true);
            let item = table.entry(name).or_insert(Item::Table(new));
            table = item
                .as_table_like_mut()
                .with_context(|| format!("`{name}` in {} is not a table", self.file.display()))?;
        }
        Ok((table, key))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::Settings;

    fn home_with(config: &str) -> (tempfile::TempDir, Dirs, Project) {
        let home = tempfile::tempdir().unwrap();
        let dirs = Dirs::in_home(&dunce::canonicalize(home.path()).unwrap());
        files::write_private(&dirs.config_file(), config.as_bytes()).unwrap();
        let project = Project::containing(&dirs.home.join("shop"));
        (home, dirs, project)
    }

    #[test]
    fn comments_line_endings_and_the_byte_order_mark_stay() {
        let config = "\u{feff}# Mine\r\n[notifications]\r\ndone = true # for now\r\n";
        let (_home, dirs, _) = home_with(config);
        let mut draft = Draft::open(&dirs, Scope::User, None).unwrap();
        draft.set(&["notifications", "done"], &false).unwrap();
        draft.save().unwrap();
        assert_eq!(fs::read_to_string(dirs.config_file()).unwrap(), config.replace("true", "false"));
    }

    #[test]
    fn a_project_overrides_the_default() {
        let (_home, dirs, project) = home_with("[notifications]\nblocks = true\n");
        let mut draft = Draft::open(&dirs, Scope::Project, Some(&project)).unwrap();
        draft.set(&["notifications", "done"], &false).unwrap();
        draft.save().unwrap();
        let here = Settings::load(&dirs, Some(&project)).notifications;
        assert!(here.blocks && !here.done && Settings::load(&dirs, None).notifications.done);
    }

    #[test]
    #[cfg(unix)]
    fn a_project_may_be_named_through_a_symlink() {
        let (_home, dirs, project) = home_with("[projects.'~/link'.notifications]\ndone = false\n");
        fs::create_dir(&project.root).unwrap();
        std::os::unix::fs::symlink(&project.root, dirs.home.join("link")).unwrap();
        assert!(!Settings::load(&dirs, Some(&project)).notifications.done);
    }

    #[test]
    fn a_wrong_value_is_refused_and_a_broken_file_names_its_line() {
        let (_home, dirs, _) = home_with("");
        let mut draft = Draft::open(&dirs, Scope::User, None).unwrap();
        draft.set(&["notifications", "quiet_hours"], &"late").unwrap();
        assert!(draft.save().unwrap_err().to_string().contains("22:00-07:00"));

        let (_home, dirs, _) = home_with("[notifications]\n\ndnoe = false\n");
        let settings = Settings::load(&dirs, None);
        assert!(settings.notifications.done);
        assert_eq!(settings.problems[0].line, Some(3));
    }
}
