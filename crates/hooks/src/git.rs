//! What git makes of a settings file.

use std::{path::Path, process::Command, time::Duration};

use anyhow::Result;
use config::Project;
use process::{Ended, Limits};

use crate::{Files, Plan, json::read_text};

const LOCAL_PATTERN: &str = "**/.claude/settings.local.json";

impl Files {
    fn git_says_yes(&self, question: &[&str], file: &Path) -> bool {
        // Its `.claude` folder need not exist yet.
        let Some(checkout) = file.ancestors().nth(2) else { return false };
        let mut git = Command::new("git");
        // A repository's own configuration could name a program for the file monitor.
        git.args(["-c", "core.fsmonitor=false"])
            .args(question)
            .arg("--")
            .arg(file.strip_prefix(checkout).unwrap_or(file));
        git.current_dir(checkout).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        let limits = Limits { timeout: Duration::from_secs(5), output_bytes: 1024 };
        process::run(git, &[], limits).is_ok_and(|done| done.ended == Ended::Exit(0))
    }

    pub(crate) fn is_tracked(&self, project: &Project, file: &Path) -> bool {
        project.git_dir.is_some() && self.git_says_yes(&["ls-files", "--error-unmatch"], file)
    }

    /// Uses the repository's private list, so that nothing new shows in `git status`.
    pub(crate) fn keep_out_of_git(&self, plan: &mut Plan, project: &Project, local: &Path) -> Result<()> {
        let Some(git_dir) = project.common_git_dir() else { return Ok(()) };
        if self.is_tracked(project, local) {
            plan.note(format!("Git tracks {}, so this change shows up there.", self.dirs.abbreviate(local)));
            return Ok(());
        }
        let path = git_dir.join("info").join("exclude");
        let before = read_text(&path)?;
        let text = before.as_deref().unwrap_or_default();
        if !text.lines().any(|line| line == LOCAL_PATTERN) && !self.git_says_yes(&["check-ignore", "--quiet"], local) {
            let line_break = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            let after = format!("{text}{line_break}{LOCAL_PATTERN}\n");
            plan.write(&path, before, Some(after));
        }
        Ok(())
    }
}
