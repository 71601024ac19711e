//! Rows captured from Claude Code 2.1.358.

use std::{fs, path::Path};

use claude::transcript::{Bookmark, Fact, Progress, Reader};
use journal::{HookOutcome, What};

fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/transcripts/{name}.jsonl"))
}

fn read(reader: &mut Reader) -> Vec<Fact> {
    let mut facts = Vec::new();
    assert!(reader.read(u64::MAX, &mut facts).expect("the transcript is there"));
    facts
}

fn facts(name: &str) -> Vec<Fact> {
    read(&mut Reader::new(&fixture(name), Bookmark::default(), |_| false))
}

fn blocks(facts: &[Fact]) -> Vec<String> {
    let block = |fact: &Fact| match fact {
        Fact::Event(event) => match &event.what {
            What::Blocked(block) => Some(format!("{:?} {}", block.stage, block.by.name())),
            _ => None,
        },
        _ => None,
    };
    facts.iter().filter_map(block).collect()
}

#[test]
fn each_block_has_its_blocker() {
    let expected = "Call hook, Call hook, Call hook, Call deny_rule, Call deny_rule, Call deny_rule, Call unattended, \
                    Call hook, Result hook, Stop hook";
    assert_eq!(blocks(&facts("blocks-headless")).join(", "), expected);
}

#[test]
fn an_interrupted_command_is_not_the_persons_refusal() {
    assert_eq!(blocks(&facts("permission-prompts-interactive")), ["Call person", "Call hook", "Call person"]);
}

#[test]
fn a_failed_stop_hook_does_not_send_the_agent_back() {
    let sent_back: Vec<bool> = facts("stop-hooks-interactive")
        .iter()
        .filter_map(|fact| match fact {
            Fact::Turn { progress: Progress::StopHooksRan { sent_back }, .. } => Some(*sent_back),
            _ => None,
        })
        .collect();
    assert_eq!(sent_back, [true, false, true, false, true, false, false, false]);
}

#[test]
fn errors_and_timeouts_name_their_hook() {
    let runs: Vec<_> = facts("hook-errors-headless")
        .into_iter()
        .filter_map(|fact| match fact {
            Fact::Command(command) => Some((command.line, command.hook_run?.1.outcome)),
            _ => None,
        })
        .collect();
    assert!(runs.contains(&("sleep 5".into(), HookOutcome::TimedOut)));
    assert!(runs.contains(&("no-such-hook-binary".into(), HookOutcome::Error)));
    assert!(runs.contains(&("echo {}".into(), HookOutcome::Ok)));
}

#[test]
fn reading_goes_on_from_a_bookmark_wherever_the_file_was_cut() {
    let whole = fs::read(fixture("blocks-headless")).unwrap();
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("session.jsonl");
    for cut in (0..whole.len()).step_by(397) {
        fs::write(&path, &whole[..cut]).unwrap();
        let mut first = Reader::new(&path, Bookmark::default(), |_| false);
        let mut facts = read(&mut first);
        fs::write(&path, &whole).unwrap();
        facts.extend(read(&mut Reader::new(&path, first.bookmark(), |_| false)));
        let keys: std::collections::HashSet<_> = facts
            .into_iter()
            .filter_map(|fact| match fact {
                Fact::Event(event) if matches!(event.what, What::Blocked(_)) => event.key,
                _ => None,
            })
            .collect();
        assert_eq!(keys.len(), 10, "cut at {cut}");
    }
}

#[test]
fn damaged_rows_and_a_replaced_file_lose_nothing_else() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("session.jsonl");
    fs::copy(fixture("permission-prompts-interactive"), &path).unwrap();
    let mut reader = Reader::new(&path, Bookmark::default(), |_| false);
    read(&mut reader);
    let rows = fs::read_to_string(fixture("blocks-headless")).unwrap();
    fs::write(&path, rows.replace('\n', "\r\n{\"timestamp\": \"cut off\n[\"timestamp\"]\n")).unwrap();
    assert_eq!(blocks(&read(&mut reader)).len(), 10);
}
