//! Needs `allow_remote_control` and `listen_on` in kitty.conf.

use std::{path::Path, process::Command};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Emulator, Selected};
use crate::{terminal::Terminal, tool};

pub(super) struct Kitty;

#[derive(Deserialize)]
struct OsWindow {
    is_focused: bool,
    platform_window_id: Option<u64>,
    tabs: Vec<Tab>,
}

#[derive(Deserialize)]
struct Tab {
    is_focused: bool,
    windows: Vec<Pane>,
}

#[derive(Clone, Deserialize)]
struct Pane {
    id: u64,
    pid: u32,
    title: String,
    is_focused: bool,
}

impl Emulator for Kitty {
    fn process_names(&self) -> &[&str] {
        &["kitty"]
    }

    fn select(&self, terminal: &mut Terminal, _folder: &Path) -> Result<Selected> {
        let (pane, window_id) = find(terminal)?;
        tool::output(remote(terminal, &["focus-window", "--match", &format!("id:{}", pane.id)])?)?;
        terminal.title = Some(pane.title);
        if cfg!(target_os = "linux") {
            terminal.window_id = window_id.map(|id| id.to_string());
        }
        Ok(Selected::Only)
    }

    fn is_selected(&self, terminal: &Terminal) -> Option<bool> {
        Some(find(terminal).ok()?.0.is_focused)
    }
}

/// Our pane, focused only if its tab and window are too, and the system's id of that window.
fn find(terminal: &Terminal) -> Result<(Pane, Option<u64>)> {
    let windows: Vec<OsWindow> = tool::json(remote(terminal, &["ls"])?)?;
    let mut tabs = windows.iter().flat_map(|window| window.tabs.iter().map(move |tab| (window, tab)));
    tabs.find_map(|(window, tab)| {
        let pane =
            tab.windows.iter().find(|pane| terminal.is_pane(pane.pid, "KITTY_WINDOW_ID", &pane.id.to_string()))?;
        let is_focused = window.is_focused && tab.is_focused && pane.is_focused;
        Some((Pane { is_focused, ..pane.clone() }, window.platform_window_id))
    })
    .context("The kitty window is closed")
}

fn remote(terminal: &Terminal, arguments: &[&str]) -> Result<Command> {
    let socket = terminal.variable("KITTY_LISTEN_ON").filter(|address| address.starts_with("unix:"));
    let arguments = [&["@", "--to", socket.context("kitty has no remote-control socket")?], arguments].concat();
    // `kitten` starts much faster, but came only with 0.27.
    tool::command("kitten", &arguments).or_else(|_| tool::command("kitty", &arguments))
}
