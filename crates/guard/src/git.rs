//! Asking git. Only commits, pushes and a few doubtful files need it.

use std::process::Command;

use process::{Ended, Limits};

use crate::case::Case;

const MAX_OUTPUT_BYTES: usize = 256 * 1024 * 1024;

impl Case<'_> {
    /// `None` if git fails, in which case the agent's own would do no better, or if the answer is too large.
    pub fn git<'a>(&self, folder: &str, args: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let mut command = Command::new("git");
        command.current_dir(folder).args(["--no-optional-locks", "-c", "core.quotepath=false"]).args(args);
        let limits = Limits { timeout: self.time_left()?, output_bytes: MAX_OUTPUT_BYTES };
        let finished = process::run(command, b"", limits).ok()?;
        if finished.is_cut || finished.ended == Ended::TimedOut {
            self.is_incomplete.set(true);
        }
        (finished.ended == Ended::Exit(0) && !finished.is_cut).then_some(finished.stdout)
    }

    pub fn is_tracked(&self, file: &str) -> bool {
        let args = ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", shell::path::file_name(file)];
        self.git(shell::path::parent(file), args).is_some()
    }
}
