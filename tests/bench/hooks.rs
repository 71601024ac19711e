//! Listing and diagnosing 200 projects of 50 hooks, each in git and with a script of its own for every hook.

use std::time::Instant;

use serde_json::{Map, Value, json};
use testbed::{Folder, Sandbox, programs::program};

use crate::race::{Runner, median};

const PROJECTS: usize = 200;
const ROUNDS: usize = 7;
const HOOKS: usize = 50;
const SCRIPT: &str = "#!/bin/sh\nfile=$(cat | grep -o migrations)\nif [ -n \"$file\" ]; then echo no >&2; exit 2; fi\n";

pub fn run() {
    let sandbox = Sandbox::new();
    let projects: Vec<_> = (0..PROJECTS).map(|number| project(&sandbox, number)).collect();
    let known: Map<_, _> = projects.iter().map(|it| (it.path().display().to_string(), json!({}))).collect();
    sandbox.write(".claude.json", json!({"projects": known}).to_string());
    sandbox.cli(&["install"]);
    let listed = sandbox.cli_json(&["hooks", "list", "--all"]);
    assert_eq!(listed.iter().filter(|hook| hook["source"] == "project").count(), PROJECTS * HOOKS);

    println!("\n### {PROJECTS} projects of {HOOKS} hooks\n\n| Case | Time (ms) |\n|---|--:|");
    for line in ["hooks list", "doctor", "hooks list --all", "doctor --all"] {
        let mut command = projects[0].command(program("tenterhook"));
        command.args(line.split(' '));
        let mut runner = Runner::new(command, "");
        report(&format!("`tenterhook {line}`"), |_| {
            let start = Instant::now();
            runner.run();
            start.elapsed().as_secs_f64() * 1000.0
        });
    }
    #[cfg(target_os = "linux")]
    window(&sandbox);
}

fn report(case: &str, round: impl FnMut(usize) -> f64) {
    println!("| {case} | {:.0} |", median(&mut (1..=ROUNDS).map(round).collect::<Vec<_>>()));
}

fn project(sandbox: &Sandbox, number: usize) -> Folder {
    let project = sandbox.project(&format!("project-{number:03}"));
    let group = |hook: usize| -> Value {
        project.write(format!(".claude/hooks/{hook}.sh"), SCRIPT);
        let command = format!("sh \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/{hook}.sh {number:03}");
        json!({"matcher": "Edit|Write", "hooks": [{"type": "command", "command": command}]})
    };
    let groups: Vec<_> = (0..HOOKS).map(group).collect();
    project.write(".claude/settings.json", format!("{:#}\n", json!({"hooks": {"PreToolUse": groups}})));
    project.commit("Add hooks");
    project
}

/// Timed inside the page, from a click to the frame that holds the result.
#[cfg(target_os = "linux")]
fn window(sandbox: &Sandbox) {
    let desktop = testbed::Desktop::start(sandbox);
    let window = testbed::Window::open(&desktop);
    window.css("nav").wait();
    let time = |button: &str, shown: &str| {
        let script = format!(
            "const start = performance.now();
             [...document.querySelectorAll('button')].find((it) => it.textContent.includes({})).click();
             const isShown = () => document.querySelector('main').textContent.includes({});
             return new Promise((done) => {{
               const look = () => (isShown() ? done(performance.now() - start) : requestAnimationFrame(look));
               requestAnimationFrame(look);
             }});",
            json!(button),
            json!(shown)
        );
        window.script(&script).as_f64().expect("the page gave no time")
    };

    let openings =
        [("the list of projects", "project-199"), ("the first badge", "50 hooks"), ("a project's hooks", "49.sh")];
    for (case, shown) in openings {
        report(&format!("Window: open Projects, until {case}"), |_| {
            time("Settings", "Hooks in every project");
            time("Projects", shown)
        });
    }
    report("Window: pick another project", |number| {
        time(&format!("project-{number:03}"), &format!("49.sh {number:03}"))
    });
}
