//! The secret scan before a commit, beside git's own diff.

use testbed::Call;

use crate::{
    race::{Runner, race, row, table},
    scene::Scene,
};

const FILES: usize = 10_000;

pub fn run() {
    let scene = Scene::new();
    let bridge = |command| scene.bridge(&scene.before(&Call::bash(command)));
    let git = |args: &[&str]| {
        let mut git = scene.command("git");
        git.args(args);
        Runner::new(git, "")
    };
    table("A commit of one file", "ms", ["Bridge", "git status"]);
    row("Not staged yet", race([bridge("git add . && git commit -m Cart"), git(&["status", "--porcelain"])]));

    for file in 0..FILES {
        let lines: String = (0..30).map(|line| format!("RATE_{line} = lookup('region-{file}', {line})\n")).collect();
        scene.project.write(format!("src/{}/rates_{file}.py", file / 100), lines);
    }
    table("A commit of 10,000 files", "ms", ["Bridge", "git diff"]);
    scene.project.git(&["add", "--intent-to-add", "."]);
    row("Not staged yet", race([bridge("git add . && git commit -m Rates"), git(&["diff"])]));
    scene.project.git(&["add", "."]);
    row("Staged", race([bridge("git commit -m Rates"), git(&["diff", "--cached"])]));

    // A scan that gave up early would look fast.
    scene.project.write("src/zone.py", concat!("KEY = 'ghp", "_R8x2mQv7LpZ4kT9wYb3NcJ6sHd1FgA5eUo0i'\n"));
    scene.project.git(&["add", "."]);
    assert_eq!(scene.session.propose(&Call::bash("git commit -m Rates"))["permissionDecision"], "deny");
}
