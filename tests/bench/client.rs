//! What hooks add to a turn of the real client.

use std::{process::Command, time::Instant};

use serde_json::{Value, json};
use testbed::{Call, Claude, Folder, Sandbox, Step, programs};

use crate::race::{median, row, table};

const ROUNDS: usize = 5;
const CALLS: usize = 100;
const PEER: &str = "cc-safety-net@2.4.5";

pub fn run() {
    let ours = Sandbox::new();
    ours.cli(&["install"]);
    let nothing = which::which("true").expect("there is no `true`");
    let no_op = |(event, _): (&String, &Value)| {
        (event.clone(), json!([{"hooks": [{"type": "command", "command": nothing, "args": []}]}]))
    };
    let no_ops: Value =
        ours.read_json(".claude/settings.json")["hooks"].as_object().into_iter().flatten().map(no_op).collect();
    let peer = json!({"PreToolUse": [{"hooks": [{"type": "command", "command": install_peer(), "args": ["hook", "--coding-cli"]}]}]});
    let with_hooks = |hooks: Value| {
        let sandbox = Sandbox::new();
        sandbox.write(".claude/settings.json", json!({ "hooks": hooks }).to_string());
        sandbox
    };
    let sandboxes = [with_hooks(json!({})), ours, with_hooks(no_ops), with_hooks(peer)];
    let projects = sandboxes.each_ref().map(|sandbox| sandbox.project("shop"));
    let refused = Claude::new(&projects[3]).turn("Reset.", vec![Call::bash("git reset --hard").into()]);
    assert!(refused.results[0].is_error, "{PEER} is not at work: {:?}", refused.results);

    let mut times = [const { Vec::new() }; 4];
    for round in 0..ROUNDS {
        for index in (0..4).map(|place| (place + round) % 4) {
            times[index].push(time_turn(&projects[index]));
        }
    }
    let [none, hooked @ ..] = times.map(|mut times| median(&mut times));
    table(&format!("A turn of {CALLS} calls in the real client"), "s", ["With", "No hooks"]);
    for (name, time) in
        ["Tenterhook", "`true` on the same events", "cc-safety-net, on PreToolUse alone"].into_iter().zip(hooked)
    {
        row(name, [time, none]);
    }
}

fn time_turn(project: &Folder) -> f64 {
    let call = |number: usize| match number % 2 {
        0 => Call::read(project.write(format!("src/{number}.py"), "print(1)\n")),
        _ => Call::bash(&format!("echo {number}")),
    };
    let (steps, started) = ((0..CALLS).map(call).map(Step::from).collect(), Instant::now());
    let turn = Claude::new(project).turn("Look around.", steps);
    assert!(turn.results.iter().all(|result| !result.is_error));
    started.elapsed().as_secs_f64()
}

fn install_peer() -> std::path::PathBuf {
    let folder = programs::checkout().join("target/peers");
    let npm = Command::new("npm")
        .args(["install", "--silent", "--ignore-scripts", "--prefix"])
        .arg(&folder)
        .arg(PEER)
        .status();
    assert!(npm.is_ok_and(|status| status.success()), "could not install {PEER}");
    folder.join("node_modules/.bin/cc-safety-net")
}
