//! Nothing is lost, whatever is killed, full, locked or deleted.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use testbed::{Call, Desktop, Folder, Sandbox, Service, Session, wait};

fn prompts(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.cli_json(&["log", "--all", "--kind", "prompt"])
}

fn texts(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["text"].as_str().expect("a prompt has a text")).collect()
}

/// A turn that ends at once, as a payload piped in by hand does.
fn finish_turn(project: &Folder, message: &str) {
    let stop = json!({"hook_event_name": "Stop", "session_id": message, "cwd": project.path(), "last_assistant_message": message});
    project.bridge(stop.to_string()).success();
}

fn guard_denies(session: &Session, project: &Folder) -> bool {
    session.propose(&Call::write(project.join(".env"), "A=1"))["permissionDecision"] == "deny"
}

#[test]
fn every_event_lands_once_and_in_order_while_the_app_is_killed_again_and_again() {
    const WRITERS: usize = 32;
    const EACH: usize = 40;
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let desktop = Desktop::with(&sandbox, &[Service::TrayHost]);
    let is_writing = AtomicBool::new(true);
    // Long enough that the journal is sealed and removed more than once.
    let padding = "x".repeat(1_900);
    thread::scope(|scope| {
        let write = || {
            let mut session = Session::new(&shop);
            (0..EACH).for_each(|number| drop(session.prompt(&format!("{number} {padding}")).success()));
        };
        let writers: Vec<_> = (0..WRITERS).map(|_| scope.spawn(write)).collect();
        scope.spawn(|| {
            for round in (0..).take_while(|_| is_writing.load(Relaxed)) {
                let mut app = desktop.start_app(&["--hidden"]);
                thread::sleep(Duration::from_millis(200 + round * 137 % 900));
                app.kill();
            }
        });
        scope.spawn(|| {
            for round in (0..).take_while(|_| is_writing.load(Relaxed)) {
                let mut reader =
                    sandbox.spawn(sandbox.command("tenterhook").args(["log", "--follow", "--kind", "turn"]));
                thread::sleep(Duration::from_millis(20 + round * 61 % 400));
                reader.kill();
            }
        });
        let results: Vec<_> = writers.into_iter().map(|writer| writer.join()).collect();
        is_writing.store(false, Relaxed);
        assert!(results.iter().all(Result::is_ok));
    });

    let mut by_session: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for event in prompts(&sandbox) {
        let number = event["text"].as_str().unwrap().split(' ').next().unwrap().parse().unwrap();
        by_session.entry(event["session"].to_string()).or_default().push(number);
    }
    assert_eq!(by_session.into_values().collect::<Vec<_>>(), vec![Vec::from_iter(0..EACH); WRITERS]);
    assert_eq!(sandbox.cli_json(&["log", "--kind", "problem"]), [Value::Null; 0]);
}

#[test]
fn a_record_cut_short_costs_only_itself() {
    let sandbox = Sandbox::new();
    let mut session = Session::new(&sandbox.project("shop"));
    session.prompt("Before");
    let segment = sandbox.dirs().journal().read_dir().unwrap().next().unwrap().unwrap().path();
    let record = fs::read(&segment).unwrap();
    fs::File::options().append(true).open(segment).unwrap().write_all(&record[..record.len() / 2]).unwrap();
    session.prompt("After");

    assert_eq!(texts(&prompts(&sandbox)), ["Before", "After"]);
    assert!(sandbox.cli(&["log", "--kind", "problem"]).contains("One event is missing"));
}

#[test]
fn on_a_full_disk_the_guard_decides_and_the_person_is_told() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Session::new(&shop);
    session.prompt("Before");
    let segment = sandbox.dirs().journal().read_dir().unwrap().next().unwrap().unwrap().path();
    fs::remove_file(&segment).unwrap();
    std::os::unix::fs::symlink("/dev/full", &segment).unwrap();

    assert!(guard_denies(&session, &shop));
    let told = session.prompt("Go").json_lines().remove(0);
    assert!(told["systemMessage"].as_str().unwrap().contains("No space left on device"), "{told}");
}

#[test]
fn a_locked_history_holds_up_no_hook_and_is_caught_up_with() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    sandbox.cli(&["install"]);
    let desktop = Desktop::start(&sandbox);
    let _app = desktop.start_app(&["--hidden"]);
    let mut session = Session::new(&shop);
    session.start();
    desktop.tray().item(&["shop"]);

    let lock = "import sqlite3, sys, time\nd = sqlite3.connect(sys.argv[1], timeout=60)\nd.execute('BEGIN IMMEDIATE')\nprint('held', flush=True)\ntime.sleep(600)";
    let mut locker = sandbox.spawn(sandbox.command("python3").args(["-c", lock]).arg(sandbox.dirs().history()));
    wait::for_text("the locker", "held", || locker.stdout());
    session.prompt("While locked");
    assert!(guard_denies(&session, &shop));
    assert!(desktop.notifications().wait_for("cannot record events").body.contains("locked"));
    desktop.tray().wait_for_icon("broken");

    locker.kill();
    desktop.tray().item(&["Write .env"]);
    desktop.tray().wait_for_icon("working");
    assert_eq!(texts(&prompts(&sandbox)), ["While locked"]);
}

#[test]
fn the_app_outlives_its_data_folder_its_daemon_and_its_tray_host() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    sandbox.cli(&["install"]);
    let desktop = Desktop::start(&sandbox);
    let _app = desktop.start_app(&["--hidden"]);

    desktop.tray().item(&["Idle"]);
    fs::rename(sandbox.dirs().data, sandbox.join("trash")).unwrap();
    // The bridge that Claude Code runs lived there too.
    desktop.notifications().wait_for("no longer connected");
    finish_turn(&shop, "After the removal");
    desktop.notifications().wait_for("After the removal");

    for service in [Service::Notifications, Service::TrayHost] {
        desktop.stop_service(service);
    }
    finish_turn(&shop, "Unheard");
    wait::for_text("the log", "No notification daemon", || sandbox.cli(&["log", "--json"]));
    for service in [Service::Notifications, Service::TrayHost] {
        desktop.start_service(service);
    }
    finish_turn(&shop, "Heard again");
    desktop.notifications().wait_for("Heard again");
    desktop.tray().item(&["Heard again"]);
}

#[test]
fn a_history_that_is_damaged_in_the_middle_is_set_aside() {
    let sandbox = Sandbox::new();
    let mut session = Session::new(&sandbox.project("shop"));
    session.prompt("Before");
    prompts(&sandbox);
    let mut bytes = fs::read(sandbox.dirs().history()).unwrap();
    bytes[4096..].fill(0xA5);
    fs::write(sandbox.dirs().history(), &bytes).unwrap();
    session.prompt("After");

    assert_eq!(texts(&prompts(&sandbox)), ["Before", "After"], "the journal still had both");
    assert!(sandbox.cli(&["status"]).contains("The history was damaged"));
    assert!(
        sandbox
            .dirs()
            .data
            .read_dir()
            .unwrap()
            .any(|file| fs::read(file.unwrap().path()).is_ok_and(|kept| kept == bytes))
    );
}

#[test]
fn a_kill_during_a_settings_write_leaves_the_old_file_or_the_new_one() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let allowed: Vec<String> = (0..5_000).map(|number| format!("Bash(task-{number} *)")).collect();
    let file = shop.write(".claude/settings.local.json", format!("{:#}\n", json!({"permissions": {"allow": allowed}})));
    let old = fs::read(&file).unwrap();
    let started = std::time::Instant::now();
    shop.cli(&["hooks", "off", "--all"]);
    let (new, takes) = (fs::read(&file).unwrap(), started.elapsed());

    for step in 10..40 {
        fs::write(&file, &old).unwrap();
        let mut writer = shop.spawn(shop.command("tenterhook").args(["hooks", "off", "--all"]));
        thread::sleep(takes * step / 36);
        writer.kill();
        assert!([&old, &new].contains(&&fs::read(&file).unwrap()), "killed at step {step}");
    }
    shop.cli(&["hooks", "on", "--all"]);
    assert_eq!(fs::read(&file).unwrap(), old);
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
fn a_huge_line_in_a_transcript_is_passed_over_in_little_memory() {
    let sandbox = Sandbox::new();
    let rows = fs::read(testbed::programs::checkout().join("crates/claude/fixtures/transcripts/blocks-headless.jsonl"))
        .unwrap();
    let mut file =
        fs::File::options().append(true).open(sandbox.write(".claude/projects/shop/session.jsonl", "")).unwrap();
    file.set_len(256 << 20).unwrap();
    file.write_all(&[b"\n", &rows[..]].concat()).unwrap();

    sandbox.run("sh", &["-c", "ulimit -d 150000 && exec tenterhook import"]).success();
    assert_eq!(sandbox.cli_json(&["log", "--kind", "blocked"]).len(), 10);
}

#[test]
fn forgetting_a_project_leaves_no_trace_and_an_import_does_not_bring_it_back() {
    let sandbox = Sandbox::new();
    let (secret, shop) = (sandbox.project("zyzzyva"), sandbox.project("shop"));
    let rows = fs::read_to_string(
        testbed::programs::checkout().join("crates/claude/fixtures/transcripts/blocks-headless.jsonl"),
    )
    .unwrap();
    let rows = rows.replace("/home/dev/shop", secret.path().to_str().unwrap()).replace("2027-01-02T", "2026-01-02T");
    let transcript = sandbox.write(".claude/projects/old/session.jsonl", &rows);
    sandbox.cli(&["import"]);
    let mut session = Session::new(&secret);
    session.prompt("A quokka plan");
    session.fail(
        &Call::bash("cargo test"),
        "running 1 test\ntest quokka ... FAILED\n\ntest result: FAILED. 0 passed; 1 failed; 0 ignored",
    );
    session.stop("The quokka is done");
    drop(session);
    Session::new(&shop).prompt("Kept");

    secret.cli(&["forget", "--project", "."]);
    fs::copy(&transcript, transcript.with_file_name("resumed.jsonl")).unwrap();
    sandbox.cli(&["import"]);

    assert_eq!(texts(&sandbox.cli_json(&["log", "--all"])), ["Kept"]);
    let traces = sandbox.run("grep", &["-rlaE", "zyzzyva|quokka|uok", sandbox.dirs().data.to_str().unwrap()]);
    assert_eq!((traces.code, traces.stdout.as_str()), (Some(1), ""));
}
