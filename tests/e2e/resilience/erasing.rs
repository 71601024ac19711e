use std::fs;

use serde_json::json;
use testbed::{Call, Sandbox, Session};

use super::{texts, transcript_with_blocks};

#[test]
fn forgetting_a_project_leaves_no_trace_and_an_import_does_not_bring_it_back() {
    let sandbox = Sandbox::new();
    let (secret, shop) = (sandbox.project("zyzzyva"), sandbox.project("shop"));
    let rows = transcript_with_blocks()
        .replace("/home/dev/shop", secret.path().to_str().unwrap())
        .replace("2027-01-02T", "2026-01-02T");
    let transcript = sandbox.write(".claude/projects/old/session.jsonl", &rows);
    sandbox.cli(&["import"]);
    // With a check on, the bridge also remembers the turn and its files.
    sandbox.write(sandbox.dirs().config_file(), "[checks.todos]\nenabled = true\n");
    let mut session = Session::new(&secret);
    session.prompt("A quokka plan");
    secret.write("quokka.py", "# TODO: feed it\n");
    session.succeed(&Call::write(secret.join("quokka.py"), "# TODO: feed it\n"), json!({}));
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
