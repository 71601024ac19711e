//! Notifications, the list of sessions, and answering from the desktop.

mod headless;
mod played;
mod requests;
mod turns;

use std::{cell::Cell, time::Duration};

use serde_json::{Value, json};
use testbed::{Desktop, Folder, Notification, Process, Sandbox, wait};

/// Longer than the app waits for any of the client's files.
const QUIET: Duration = Duration::from_secs(2);

/// A connected project on a desktop. Notifications are taken in order, so one too many fails the step after it.
struct Scene {
    taken: Cell<usize>,
    desktop: Desktop,
    shop: Folder,
    sandbox: Sandbox,
}

impl Scene {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        sandbox.cli(&["install"]);
        Self { taken: Cell::new(0), desktop: Desktop::start(&sandbox), shop, sandbox }
    }

    fn start_app(&self) -> Process {
        let app = self.desktop.start_app(&["--hidden"]);
        self.desktop.tray().item(&["Quit"]);
        app
    }

    fn configure(&self, toml: &str) {
        self.sandbox.write(self.sandbox.dirs().config_file(), toml);
    }

    /// Gives the project one hook of the person's own.
    fn add_hook(&self, event: &str, script: &str) {
        let handler = json!({"type": "command", "command": self.sandbox.script("hook.sh", script)});
        self.shop.write(".claude/settings.json", json!({"hooks": {event: [{"hooks": [handler]}]}}).to_string());
    }

    #[track_caller]
    fn next(&self, text: &str) -> Notification {
        let (index, all) = (self.taken.replace(self.taken.get() + 1), || self.desktop.notifications().all());
        let next = wait::until(&format!("a notification with {text:?}"), all, |all| all.len() > index).remove(index);
        assert!(next.mentions(text), "expected {text:?} next, but got {next:#?}\n{}", self.sandbox.cli(&["log"]));
        next
    }

    #[track_caller]
    fn stays_quiet(&self) {
        let new = || self.desktop.notifications().all().split_off(self.taken.get());
        wait::stays("no notification", QUIET, new, Vec::is_empty);
    }

    /// Waits until the history gives this reason for the silence about an event.
    #[track_caller]
    fn explains(&self, text: &str, why: &str) {
        let is_explained = |line: &str| line.contains(text) && line.contains(&format!("Not notified: {why}"));
        let log = || self.sandbox.cli(&["log", "--json"]);
        wait::for_ok(&format!("{why:?} on {text:?}"), || {
            log().lines().any(is_explained).then_some(()).ok_or_else(|| self.sandbox.cli(&["log"]))
        });
    }

    /// The only session, once it is in this state.
    #[track_caller]
    fn session(&self, state: &str) -> Value {
        let is_it = |all: &Vec<Value>| matches!(&all[..], [only] if only["state"] == state);
        wait::until(&format!("one {state} session"), || self.sandbox.cli_json(&["sessions"]), is_it).remove(0)
    }
}

fn offers_allow(notification: &Notification) -> bool {
    notification.actions.iter().any(|(key, _)| key == "allow")
}

/// A command that runs until the test writes the file, or removes the project.
fn until_exists(file: &str) -> String {
    format!("while [ ! -e {file} ] && [ -e README.md ]; do sleep 0.1; done")
}

/// A Stop hook that sends Claude back once, when the test says so.
fn sends_back_once() -> String {
    format!("[ -e armed ] || exit 0\nrm armed\n{}\necho 'Check the totals' >&2\nexit 2", until_exists("verdict"))
}
