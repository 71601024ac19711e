//! The test bed itself, with none of Tenterhook's programs.

use std::{fs, panic, path::Path, time::SystemTime};

use serde_json::json;
use testbed::{Call, Claude, Desktop, Sandbox, Service, Step, Theme, Window, steps, wait};

#[test]
fn the_headless_client_plays_calls_subagents_and_errors() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("my shop");
    let hook = json!({"matcher": "Write", "hooks": [{"type": "command", "command": "echo not today >&2; exit 2"}]});
    shop.write(".claude/settings.json", json!({"hooks": {"PreToolUse": [hook]}}).to_string());
    let claude = Claude::new(&shop);

    let calls = [Call::write(shop.join("a.txt"), "a"), Call::bash("echo $HOME; cargo -V; node -v; claude -v")];
    let agent = Call::agent("Leave a mark.", steps![Call::bash("touch mark"), "Marked."]);
    let turn = claude.turn("Go on.", steps![Step::calls(calls), agent, "Finished."]);

    assert!(turn.told.contains("Go on."));
    assert!(turn.results[0].is_error && turn.results[0].text.contains("not today"), "{turn:#?}");
    assert!(!turn.results[1].is_error && turn.results[1].text.starts_with(sandbox.path().to_str().unwrap()));
    assert!(shop.join("mark").exists() && !shop.join("a.txt").exists());

    let failed = claude.try_turn("Again.", steps![Step::error(429, "Slow down")]);
    assert_eq!(failed.ran.code, Some(1));
    assert_eq!(claude.turn("Once more.", steps!["Back."]).ran.stdout, "Back.\n");
}

#[test]
fn the_interactive_client_asks_for_permission_in_an_xterm() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let desktop = Desktop::with(&sandbox, &[Service::WindowManager]);
    let terminal = Claude::new(&shop).asking().interactive();
    let _xterm = terminal.show(&desktop, "shop terminal");
    assert_eq!(desktop.active_window().as_deref(), Some("shop terminal"));

    let touch = Call::bash("touch one.txt");
    terminal.prompt("Make a file.", steps![touch.clone(), "Made it."]);
    terminal.answer_dialog(&["Enter"]);
    assert!(!terminal.api.wait_for_result(&touch).is_error);
    assert!(shop.join("one.txt").exists());
    terminal.wait_until_idle();

    terminal.turn("And now?", steps!["Nothing more."]);
    terminal.wait_for_text("Nothing more.");
    terminal.hang_up();
    wait::until("the client to exit", || terminal.status(), serde_json::Value::is_null);
}

#[test]
fn notifications_are_seen_replaced_clicked_and_withdrawn() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let notifications = desktop.notifications();
    let call = |args: &[&str]| {
        let name = "org.freedesktop.Notifications";
        sandbox.run("busctl", &[&["--user", "call", name, "/org/freedesktop/Notifications", name], args].concat())
    };
    let notify = |replaces: &str, summary: &str| {
        let extras = ["4", "default", "Open", "yes", "Allow", "1", "urgency", "y", "2", "0"];
        call(&[&["Notify", "susssasa{sv}i", "smoke", replaces, "", summary, "The body"], &extras[..]].concat())
    };

    let before = SystemTime::now();
    notify("0", "First").success();
    let first = notifications.wait_for("First");
    assert!(first.on_screen && first.body == "The body" && first.hints["urgency"] == 2 && first.arrived > before);

    notify(&first.id.to_string(), "Second").success();
    assert!(notifications.wait_until_gone(&first).replaced);
    let second = notifications.wait_for("Second");
    notify("0", "Third").success();
    notifications.click_action(&second, "Allow");
    let second = notifications.wait_until_gone(&second);
    assert!(second.clicked.as_deref() == Some("yes") && !second.withdrawn);

    let third = notifications.wait_for("Third");
    call(&["CloseNotification", "u", &third.id.to_string()]).success();
    assert!(notifications.wait_until_gone(&third).withdrawn);

    for service in [Service::TrayHost, Service::Notifications] {
        desktop.stop_service(service);
    }
    assert_ne!(notify("0", "Lost").code, Some(0));
    for service in [Service::TrayHost, Service::Notifications] {
        desktop.start_service(service);
    }
    notify("0", "Fourth").success();
    notifications.click(&notifications.wait_for("Fourth"));
    assert_eq!(notifications.all().len(), 4);
}

#[test]
fn a_webkit_window_is_read_and_driven() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::with(&sandbox, &[Service::WindowManager]);
    desktop.set_theme(Theme::Dark);
    let page = sandbox.write(
        "page.html",
        r#"<body onkeydown="if (event.ctrlKey && event.key == 'k') out.innerText = 'Palette'">
           <h1>Greet</h1><label>Name <input id="who" value="old"></label><p id="out"></p>
           <li>one <button onclick="out.innerText = 'Hello ' + who.value">Greet</button></li>
           <li>two <button aria-label="Remove" onclick="this.parentNode.remove()">x</button></li>"#,
    );
    let libraries = fs::read_dir("/usr/lib").unwrap().map(|entry| entry.unwrap().path());
    let browser = libraries.map(|folder| folder.join("webkit2gtk-4.1/MiniBrowser")).find(|path| path.exists());
    let window = Window::of(&desktop, &browser.expect("WebKitGTK comes with MiniBrowser"), &["--automation"]);
    window.go_to(&format!("file://{}", page.display()));

    window.named("Name").fill("Zoë");
    window.click("Greet");
    window.wait_for_text("Hello Zoë");
    window.css("li").containing("two").named("Remove").click();
    assert_eq!(window.css("li").count(), 1);
    window.keys(&["Control+k"]);
    window.css("#out").containing("Palette").wait();
    assert_eq!(window.script("return matchMedia('(prefers-color-scheme: dark)').matches"), true);

    assert_eq!(window.resize(900, 500).0, 900);
    assert_eq!(window.resize(900, 500).0, 900);
    window.screenshot(sandbox.join("shot.png"));
    assert_eq!(sandbox.run("identify", &["-format", "%wx%h", "shot.png"]).success(), "900x500");
    window.close();
    assert_eq!(desktop.window_titles(), [""; 0]);
}

#[test]
fn a_panic_leaves_no_process_and_no_file() {
    let mut left = None;
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let sandbox = Sandbox::new();
        let shell = sandbox.spawn(sandbox.command("sh").args(["-c", "setsid sleep 600 & echo $!; wait"]));
        left = Some((sandbox.path().to_owned(), wait::for_text("the output", "\n", || shell.stdout())));
        panic!("on purpose");
    }));
    let (home, grandchild) = left.unwrap();
    assert!(outcome.is_err() && !home.exists());
    assert!(fs::read_link(Path::new("/proc").join(grandchild.trim()).join("exe")).is_err());
}
