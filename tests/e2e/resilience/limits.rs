//! Input past each stated limit, under a cap on memory and processor time.

use std::{fs::File, io::Write, path::Path};

use serde_json::{Value, json};
use testbed::{Call, Folder, Ran, Sandbox, Session};

use super::{journal_segment, prompts, texts, transcript_with_blocks};

const CAPS: &str = "ulimit -d 200000 && ulimit -t 20";
const GIGABYTE: u64 = 1 << 30;

fn capped(folder: &Folder, line: &str, input: &str) -> Ran {
    let ran =
        folder.spawn(folder.command("sh").args(["-c", &format!("{CAPS} && exec {line}")])).with_input(input).wait();
    assert!(matches!(ran.code, Some(0 | 1)), "{line} went past a cap: {}", ran.stderr);
    ran
}

/// Adds a gigabyte of zeros, which takes no room on the disk.
fn inflate(file: &Path) -> File {
    let file = File::options().append(true).open(file).expect("the file exists");
    file.metadata().and_then(|so_far| file.set_len(so_far.len() + GIGABYTE)).expect("the file can grow");
    file
}

fn verdict(project: &Folder, call: &Call) -> (Value, String) {
    let payload = Session::new(project).call_payload("PreToolUse", call, json!({}));
    let ran = capped(project, "tenterhook-bridge", &payload.to_string());
    (ran.json_lines().pop().unwrap_or_default()["hookSpecificOutput"].take(), ran.stderr)
}

#[test]
fn an_endless_or_bottomless_payload_is_refused() {
    let sandbox = Sandbox::new();
    assert!(capped(&sandbox, "tenterhook-bridge </dev/zero", "").stderr.contains("limit of 64 MiB"));
    assert!(capped(&sandbox, "tenterhook-bridge", &"[".repeat(10_000_000)).stderr.contains("recursion limit"));
}

#[test]
fn a_risky_command_that_is_too_long_too_deep_or_too_many_is_questioned() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let loops = "for a in 0 1 2 3 4 5 6 7 8 9; do ".repeat(12) + "echo $a;" + &" done;".repeat(12);
    for filler in ["echo a; ".repeat(400_000), "$(".repeat(100_000), loops] {
        let (verdict, _) = verdict(&shop, &Call::bash(&format!("{filler} git push --force")));
        assert_eq!(verdict["permissionDecision"], "ask", "{}", &filler[..40]);
    }
}

#[test]
fn a_settings_file_that_is_too_large_or_too_deep_is_named_and_the_guard_holds() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    for file in [sandbox.dirs().config_file(), shop.join(".claude/tenterhook.toml")] {
        for (text, cause) in [(format!("a = {}", "[".repeat(500_000)), "line 1"), (String::new(), "limit of 1024 KiB")]
        {
            shop.write(&file, &text);
            if text.is_empty() {
                inflate(&file);
            }
            let (verdict, complaint) = verdict(&shop, &Call::read(shop.join(".env")));
            assert!(verdict["permissionDecision"] == "deny" && complaint.contains(cause), "{complaint}");
        }
        std::fs::remove_file(file).unwrap();
    }

    let claude = shop.write(".claude/settings.local.json", format!(r#"{{"a": {}"#, "[".repeat(500_000)));
    assert!(capped(&shop, "tenterhook hooks off --all", "").stderr.contains("settings.local.json"));
    inflate(&claude);
    assert!(capped(&shop, "tenterhook hooks off --all", "").stderr.contains("limit"));
}

#[test]
fn a_gigabyte_of_junk_in_a_transcript_is_passed_over() {
    let sandbox = Sandbox::new();
    let mut transcript = inflate(&sandbox.write(".claude/projects/shop/session.jsonl", ""));
    write!(transcript, "\n{}", transcript_with_blocks()).unwrap();

    capped(&sandbox, "tenterhook import", "").success();
    assert_eq!(sandbox.cli_json(&["log", "--kind", "blocked"]).len(), 10);
}

#[test]
fn a_gigabyte_of_junk_in_the_journal_is_passed_over() {
    let sandbox = Sandbox::new();
    let mut session = Session::new(&sandbox.project("shop"));
    session.prompt("Before");
    inflate(&journal_segment(&sandbox)).write_all(&b"junk\n".repeat(100_000)).unwrap();
    session.prompt("After");

    capped(&sandbox, "tenterhook log", "").success();
    assert_eq!(texts(&prompts(&sandbox)), ["Before", "After"]);
    let problems = sandbox.cli_json(&["log", "--kind", "problem", "--search", "missing"]);
    assert_eq!(problems.len(), 1);
}
