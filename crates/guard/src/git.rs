//! Asking git. Only commits, pushes and a few doubtful files need it.

use std::process::Command;

use process::{Ended, Limits};

use crate::{case::Case, limits::Limit};

/// Git would otherwise lock and rewrite the index as it looks, and so trip up another agent's command.
const READ_ONLY: [&str; 3] = ["--no-optional-locks", "-c", "diff.autoRefreshIndex=false"];

impl Case<'_> {
    /// `None` if git fails, in which case the agent's own would do no better, or if a limit is passed.
    pub fn git<'a>(&self, folder: &str, args: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let budget = &self.budget;
        if !budget.has_time() {
            return None;
        }
        let mut command = Command::new("git");
        command.current_dir(folder).args(READ_ONLY).args(["-c", "core.quotepath=false"]).args(args);
        let limits = Limits { timeout: budget.time_left(), output_bytes: budget.git_output_bytes };
        let finished = process::run(command, b"", limits).ok()?;
        let is_whole = budget.require(finished.ended != Ended::TimedOut, Limit::Time)
            && budget.require(!finished.is_cut, Limit::GitOutput);
        (is_whole && finished.ended == Ended::Exit(0)).then_some(finished.stdout)
    }

    pub fn is_tracked(&self, file: &str) -> bool {
        let args = ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", shell::path::file_name(file)];
        self.git(shell::path::parent(file), args).is_some()
    }
}
