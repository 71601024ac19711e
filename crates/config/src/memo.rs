//! Parsing and checking a long settings file takes longer than all the rest of the bridge, so the result is remembered.

use std::fs;

use crate::{Dirs, Project, Settings, files, settings::Texts, trust};

/// Shorter settings parse as quickly as their memo is read.
const WORTH_IT_FROM_BYTES: usize = 1_500;

impl Settings {
    /// The guard's and the checks' settings. The others may be left at their defaults.
    pub fn load_for_hook(dirs: &Dirs, project: &Project) -> Self {
        let texts = Texts::read(dirs, Some(project));
        let Some(source) = describe_source(dirs, project, &texts) else { return Self::of(dirs, Some(project), texts) };
        // The memo can then use the same memory.
        drop(texts);
        let name = format!("settings-{:08x}", crc32fast::hash(project.checkout.as_os_str().as_encoded_bytes()));
        let path = dirs.keyed_state().join(name);
        let memo = fs::read_to_string(&path).unwrap_or_default();
        if let Some((guard, checks, awaits_trust)) =
            memo.strip_prefix(&source).and_then(|json| serde_json::from_str(json).ok())
        {
            return Self { guard, checks, awaits_trust, ..Self::default() };
        }
        let texts = Texts::read(dirs, Some(project));
        let source = describe_source(dirs, project, &texts);
        let settings = Self::of(dirs, Some(project), texts);
        if let (Some(source), true, Ok(json)) = (
            source,
            settings.problems.is_empty(),
            serde_json::to_string(&(&settings.guard, &settings.checks, settings.awaits_trust)),
        ) {
            // Without the memo the next call is only slower.
            let _ = files::write_unsynced(&path, (source + &json).as_bytes());
        }
        settings
    }
}

/// One line for all that the settings follow from. `None` if they are not worth remembering.
fn describe_source(dirs: &Dirs, project: &Project, texts: &Texts) -> Option<String> {
    let [user, team] =
        [texts.user.as_ref().ok()?, texts.team.as_ref().ok()?].map(|text| text.as_deref().unwrap_or_default());
    if user.len() + team.len() < WORTH_IT_FROM_BYTES {
        return None;
    }
    // A repository's file could be made to match a mere checksum.
    let team = (!team.is_empty()).then(|| (crate::digest(&[team.as_bytes()]), trust::is_trusted(dirs, project, team)));
    let checksums = [user.as_bytes(), project.root.as_os_str().as_encoded_bytes()].map(crc32fast::hash);
    Some(format!("{} {} {checksums:?} {team:?}\n", env!("CARGO_PKG_VERSION"), user.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memo_never_outlives_an_edit_or_a_change_of_trust() {
        let home = tempfile::tempdir().unwrap();
        let dirs = Dirs::in_home(home.path());
        let project = Project::containing(&dirs.home.join("shop"));
        let assert_current = || {
            let all_of = |settings: Settings| {
                format!(
                    "{:?}",
                    (serde_json::to_string(&settings.guard), settings.checks, settings.awaits_trust, settings.problems)
                )
            };
            for _ in 0..2 {
                assert_eq!(
                    all_of(Settings::load_for_hook(&dirs, &project)),
                    all_of(Settings::load(&dirs, Some(&project)))
                );
            }
        };
        let rules: String = (0..50).map(|n| format!("[[guard.rules]]\nname = 'r{n}'\nnew_text = 'old{n}'\n")).collect();
        let team = "[guard]\nwatch_only = true\n[checks.tests]\nenabled = true\ncommand = 'make check'\n";
        for text in [rules.clone(), rules.replace("old", "new"), rules.replace("old7", "(ld7"), rules] {
            files::write_private(&dirs.config_file(), text.as_bytes()).unwrap();
            assert_current();
        }
        files::write_private(&project.team_file(), team.as_bytes()).unwrap();
        assert_current();
        for change in [trust::grant, trust::revoke] {
            change(&dirs, &project, team).unwrap();
            assert_current();
        }
        assert_eq!(dirs.keyed_state().read_dir().unwrap().count(), 1);
    }
}
