use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

use crate::context::Context;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _cx: &Context) -> Result<ExitCode> {
        match self {}
    }
}
