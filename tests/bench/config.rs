//! What a long settings file costs.

use testbed::Call;

use crate::{
    race::{race, row, table},
    scene::Scene,
};

const ENTRIES: usize = 200;

pub fn run() {
    let rules: String = (0..ENTRIES).map(rule).collect();
    let projects: String =
        (0..ENTRIES).map(|n| format!("[projects.'~/code/p{n}'.guard]\nwatch_only = true\n")).collect();
    let plain = Scene::new();
    table("Long settings", "ms", ["With them", "Defaults"]);
    for (name, settings) in [("rules", rules.clone()), ("projects", projects.clone()), ("of each", rules + &projects)] {
        let long = Scene::new();
        long.sandbox.write(long.sandbox.dirs().config_file(), settings);
        let calls =
            |scene: &Scene| [Call::bash("git status"), Call::edit(scene.project.join("src/cart.py"), " + 1", "")];
        for (call, same) in calls(&long).iter().zip(&calls(&plain)) {
            let times = race([long.bridge(&long.before(call)), plain.bridge(&plain.before(same))]);
            row(&format!("{ENTRIES} {name}, {}", call.tool), times);
        }
    }
}

/// Mostly paths and commands, and a regular expression in every tenth.
fn rule(n: usize) -> String {
    let condition = match n {
        _ if n.is_multiple_of(10) => format!("new_text = 'legacy_{n}\\('"),
        _ if n.is_multiple_of(2) => format!("paths = ['generated/{n}/**']"),
        _ => format!("commands = ['deploy-{n} --production']"),
    };
    format!("[[guard.rules]]\nname = 'rule-{n}'\nmessage = 'Ask first.'\n{condition}\n")
}
