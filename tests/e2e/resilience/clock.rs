use std::fs;

use testbed::{Folder, Sandbox, Scene, Session, wait};

use super::finish_turn;

/// A wall clock that can be set, for all that starts from now on. As in sleep, the monotonic one does not move with it.
pub struct Clock(Folder);

impl Clock {
    pub fn install(sandbox: &Sandbox) -> Self {
        let clock = Self(sandbox.folder("clock"));
        clock.set("+0");
        sandbox
            .set_env("LD_PRELOAD", sandbox.run("faketime", &["-m", "now", "printenv", "LD_PRELOAD"]).success().trim());
        sandbox.set_env("FAKETIME_TIMESTAMP_FILE", clock.0.join("offset"));
        for name in ["FAKETIME_NO_CACHE", "FAKETIME_DONT_FAKE_MONOTONIC", "NO_FAKE_STAT"] {
            sandbox.set_env(name, "1");
        }
        clock
    }

    pub fn set(&self, offset: &str) {
        fs::rename(self.0.write("next", offset), self.0.join("offset")).expect("the folder is ours");
    }
}

#[test]
fn a_pause_and_a_mute_end_after_sleep_and_a_pause_when_the_clock_is_set_back() {
    let scene @ Scene { desktop, sandbox, shop, .. } = &Scene::new();
    let clock = Clock::install(sandbox);
    let pause = || {
        shop.cli(&["hooks", "off", "--all", "--for", "1h"]);
        desktop.tray().wait_for_icon("unguarded");
    };
    // The CLI would end the pause itself.
    let wait_for_its_end = || {
        let settings = || shop.read_json(".claude/settings.local.json");
        wait::until("hooks to be on again", settings, |settings| settings["disableAllHooks"].is_null());
    };

    clock.set("-3h");
    let _app = scene.start_app();
    sandbox.cli(&["mute", "--for", "1h"]);
    pause();
    clock.set("+0");
    wait_for_its_end();
    finish_turn(shop, "After waking");
    desktop.notifications().wait_for("After waking");

    pause();
    clock.set("-2d");
    finish_turn(shop, "In the past");
    wait_for_its_end();
}

#[test]
fn a_moved_project_keeps_its_history_and_another_time_zone_changes_only_the_clock() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    Session::new(&shop).prompt("Hello");
    fs::rename(shop.path(), sandbox.join("elsewhere")).unwrap();

    let seen_from = |zone: &str| {
        sandbox.set_env("TZ", zone);
        sandbox.cli_json(&["log", "--project", shop.path().to_str().unwrap()]).remove(0)
    };
    let (east, west) = (seen_from("AAA-14"), seen_from("BBB+11"));
    assert_eq!((&east["text"], &east["at"]), (&"Hello".into(), &west["at"]));
    assert!(east["time"].as_str().unwrap().ends_with("+14:00") && west["time"].as_str().unwrap().ends_with("-11:00"));
    assert!(
        sandbox
            .try_cli(&["hooks", "off", "--all", "--project", shop.path().to_str().unwrap()])
            .stderr
            .contains("not a folder")
    );
    assert!(!shop.path().exists());
}
