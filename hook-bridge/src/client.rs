//! Who ran the hook, and in which terminal.

use claude::Environment;
use journal::Client;

/// The only variables that are ever recorded. The rest of the environment holds API keys.
const TERMINAL_VARIABLES: [&str; 17] = [
    "HYPRLAND_INSTANCE_SIGNATURE",
    "ITERM_SESSION_ID",
    "KITTY_LISTEN_ON",
    "KITTY_WINDOW_ID",
    "KONSOLE_DBUS_SERVICE",
    "KONSOLE_DBUS_SESSION",
    "KONSOLE_DBUS_WINDOW",
    "SWAYSOCK",
    "TERM_PROGRAM",
    "TMUX",
    "TMUX_PANE",
    "WEZTERM_PANE",
    "WEZTERM_UNIX_SOCKET",
    "WINDOWID",
    "ZELLIJ_PANE_ID",
    "ZELLIJ_SESSION_NAME",
    "__CFBundleIdentifier",
];

pub fn describe(environment: &Environment, agent: &str) -> Client {
    let variable =
        |name: &&str| Some(((*name).to_owned(), std::env::var(name).ok().filter(|value| !value.is_empty())?));
    let terminal = TERMINAL_VARIABLES.iter().filter_map(variable).collect();
    // Under another agent, Claude Code's variables can only be left over from an outer client.
    if agent != claude::AGENT {
        return Client { terminal, ..Client::default() };
    }
    let pid = environment.pid;
    Client {
        pid,
        started: pid.and_then(process::start_time),
        headless: environment.is_headless(),
        nested: pid.is_some_and(|pid| process::start_variable(pid, Environment::PID_VARIABLE).is_some()),
        terminal,
    }
}
