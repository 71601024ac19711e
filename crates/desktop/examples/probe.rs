//! Tries a terminal by hand. In the pane: `probe record > pane.json`. Then, anywhere: `probe ask|focus < pane.json`.

use std::{env, io, time::Instant};

use anyhow::{Context, Result, bail};
use journal::Client;

const PREFIXES: &[&str] =
    &["TERM_PROGRAM", "__CF", "WINDOWID", "TMUX", "ZELLIJ", "KITTY", "WEZTERM", "KONSOLE", "ITERM"];

fn main() -> Result<()> {
    match env::args().nth(1).as_deref() {
        Some("record") => {
            let shell = process::ancestors(std::process::id()).first().context("This program has no parent")?.pid;
            let variables = env::vars().filter(|(name, _)| PREFIXES.iter().any(|it| name.starts_with(it)));
            let client = Client {
                pid: Some(shell),
                started: process::start_time(shell),
                terminal: variables.collect(),
                ..Client::default()
            };
            println!("{}", serde_json::to_string(&client)?);
        }
        Some("ask") => {
            let client = serde_json::from_reader(io::stdin())?;
            let start = Instant::now();
            let (focus, took) = (desktop::has_focus(&client), start.elapsed());
            println!(
                "focus {focus:?} in {took:.1?}, idle {:?}, locked {:?}",
                desktop::idle_time(),
                desktop::is_locked()
            );
        }
        Some("focus") => desktop::focus(&serde_json::from_reader(io::stdin())?, &env::current_dir()?)?,
        _ => bail!("Usage: probe record|ask|focus"),
    }
    Ok(())
}
