use std::process::ExitCode;

use anyhow::Result;
use app::{edits::Edit, words};
use clap::{Args, Subcommand};

use crate::context::Context;

#[derive(Subcommand)]
pub enum Command {
    /// List, switch, edit and try Claude Code's hooks
    #[command(subcommand)]
    Hooks(Hooks),
}

#[derive(Subcommand)]
pub enum Hooks {
    /// Switch hooks off
    #[command(after_help = "Example:\n  tenterhook hooks off --all")]
    Off {
        #[command(flatten)]
        which: Which,
        /// Only for a while, such as 15m, 1h or tomorrow. This starts the tray app, which ends the pause
        #[arg(long = "for", value_name = "TIME", requires = "all", conflicts_with = "global")]
        stretch: Option<String>,
    },
    /// Switch hooks on again
    #[command(after_help = "Example:\n  tenterhook hooks on --all")]
    On(Which),
}

#[derive(Args)]
pub struct Which {
    /// Every hook in this project, Tenterhook's own too
    #[arg(long, required = true)]
    all: bool,
    /// With --all: in every project
    #[arg(long, requires = "all")]
    global: bool,
}

impl Command {
    pub fn run(self, cx: &Context) -> Result<ExitCode> {
        match self {
            Self::Hooks(Hooks::Off { stretch: Some(stretch), .. }) => {
                let done = format!(
                    "Hooks are paused in {} until {}.",
                    cx.project()?.name(),
                    words::moment(words::end_of(&stretch)?)
                );
                cx.edit(Edit::Pause { project: cx.checkout()?, stretch }, &done)?;
            }
            Self::Hooks(Hooks::Off { which, .. }) => which.switch(cx, false)?,
            Self::Hooks(Hooks::On(which)) => which.switch(cx, true)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Which {
    fn switch(self, cx: &Context, on: bool) -> Result<()> {
        let (project, place) =
            if self.global { (None, "every project".to_owned()) } else { (Some(cx.checkout()?), cx.project()?.name()) };
        cx.edit(Edit::Switch { project, on }, &format!("Hooks are {} in {place}.", if on { "on" } else { "off" }))
    }
}
