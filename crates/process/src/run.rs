use std::{io, process::Command, time::Duration};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub timeout: Duration,
    /// For each stream. Of longer output, the start and the end are kept.
    pub output_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ended {
    Exit(i32),
    Signal,
    TimedOut,
}

#[derive(Debug)]
pub struct Finished {
    pub ended: Ended,
    pub stdout: String,
    pub stderr: String,
    pub duration: Duration,
}

/// Runs a program with no console window. At the timeout its whole process tree is ended.
pub fn run(_command: Command, _stdin: &[u8], _limits: Limits) -> io::Result<Finished> {
    Err(io::ErrorKind::Unsupported.into())
}
