//! Asking git. Only commits, pushes and a few doubtful files need it.

use std::{process::Command, time::Duration};

use process::{Ended, Limits};

/// The last resort, well inside the time that Claude Code gives the bridge.
const LIMITS: Limits = Limits { timeout: Duration::from_secs(8), output_bytes: 256 * 1024 * 1024 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The agent's own git would do no better.
    Refused,
    TooLarge,
}

pub fn run<'a>(folder: &str, args: impl IntoIterator<Item = &'a str>) -> Result<String, Failure> {
    let mut command = Command::new("git");
    command.current_dir(folder).args(["--no-optional-locks", "-c", "core.quotepath=false"]).args(args);
    match process::run(command, b"", LIMITS) {
        Ok(finished) if finished.is_cut || finished.ended == Ended::TimedOut => Err(Failure::TooLarge),
        Ok(finished) if finished.ended == Ended::Exit(0) => Ok(finished.stdout),
        _ => Err(Failure::Refused),
    }
}

pub fn is_tracked(file: &str) -> bool {
    let name = shell::path::file_name(file);
    run(shell::path::parent(file), ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", name]).is_ok()
}
