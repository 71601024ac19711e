//! The repository's own settings file, and the person's trust in it.

use anyhow::{Context, Result, bail, ensure};
use config::{
    Project,
    edit::{Draft, Scope},
    trust,
};
use serde::Serialize;
use ts_rs::TS;

use crate::App;

#[derive(Debug, Serialize, TS)]
pub struct TeamFileView {
    pub file: String,
    pub content: String,
    /// Of that content.
    pub fingerprint: String,
    pub trust: Trust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    /// It only tightens the guard, and runs nothing.
    NotNeeded,
    Awaited,
    Given,
}

impl App {
    pub fn team_file(&self, checkout: &str) -> Result<TeamFileView> {
        let project = Project::containing(checkout.as_ref());
        let Draft { file: path, before, .. } = Draft::open(&self.dirs, Scope::Team, Some(&project))?;
        let file = self.dirs.abbreviate(&path);
        let content = before.with_context(|| format!("there is nothing to trust: {file} does not exist"))?;
        let settings = self.settings(Some(checkout));
        if let Some(problem) = settings.problems.iter().find(|problem| problem.file == path) {
            bail!("{problem}");
        }
        let trust = match (settings.awaits_trust, trust::is_trusted(&self.dirs, &project, &content)) {
            (true, _) => Trust::Awaited,
            (false, true) => Trust::Given,
            (false, false) => Trust::NotNeeded,
        };
        Ok(TeamFileView { file, fingerprint: config::digest(&[content.as_bytes()]), content, trust })
    }

    /// `seen` is the fingerprint of what the person looked at: then only that very content is trusted.
    pub fn set_trust(&self, project: String, trusted: bool, seen: Option<String>) -> Result<()> {
        let TeamFileView { file, content, fingerprint, .. } = self.team_file(&project)?;
        ensure!(seen.is_none_or(|seen| seen == fingerprint), "{file} has changed since you saw it; look at it again");
        let change = if trusted { trust::grant } else { trust::revoke };
        change(&self.dirs, &Project::containing(project.as_ref()), &content)?;
        self.settings_changed();
        Ok(())
    }
}
