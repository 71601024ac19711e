use std::fs;

use testbed::{Folder, Sandbox, Scene, Session, Window, wait};

use super::finish_turn;

/// A wall clock that can be set, for all that starts from now on. As in sleep, the monotonic one does not move with it.
/// A release build of the bridge is linked statically, and keeps the real time.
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

#[test]
fn quiet_hours_follow_a_change_of_time_zone() {
    let scene @ Scene { sandbox, shop, .. } = &Scene::new();
    // The smallest zone file: no transitions, one offset.
    let travel_to_hour = |hour: i32| {
        let offset =
            (hour - i32::from(jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).hour())) * 3600;
        let counts = [0, 0, 0, 0, 1, 4, offset].map(i32::to_be_bytes).concat();
        sandbox.write("zone", [b"TZif".as_slice(), &[0; 16], &counts, b"\0\0AAA\0"].concat())
    };
    sandbox.set_env("TZ", travel_to_hour(12));
    scene.configure("[notifications]\nquiet_hours = '11:00-15:00'\n");
    let _app = scene.start_app();
    finish_turn(shop, "At home");
    scene.explains("At home", "it was in your quiet hours");
    travel_to_hour(18);
    finish_turn(shop, "Abroad");
    scene.next("Abroad");
}

#[test]
fn a_window_left_open_overnight_moves_on_a_day() {
    let Scene { desktop, shop, .. } = &Scene::new();
    finish_turn(shop, "Late work");
    let window = Window::open(desktop);
    window.click("Activity");
    window.wait_for_text("Late work");
    window.script(
        "const Real = Date;
         window.Date = class extends Real {
           constructor(...given) { super(...(given.length ? given : [Date.now()])); }
           static now() { return Real.now() + 5 * 86_400_000; }
         };",
    );
    let heading = || window.css("#events .heading").text().to_lowercase();
    wait::until("a date in the place of today", heading, |heading| heading.contains(char::is_numeric));
}
