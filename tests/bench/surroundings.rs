//! Things that should cost the bridge nothing: the size of the repository, and what the app is doing.

use testbed::Call;

use crate::{
    race::{race, row, table},
    scene::Scene,
};

const FILES: usize = 100_000;

pub fn run() {
    let (small, large) = (Scene::new(), Scene::new());
    (0..FILES).for_each(|number| drop(large.project.write(format!("src/{}/{number}.py", number % 300), "")));
    large.project.commit("Add many files");
    table("A large repository", "ms", ["100,000 files", "One file"]);
    let calls = |scene: &Scene| {
        [
            Call::bash("grep -rn total src"),
            Call::bash("rm -rf build"),
            Call::edit(scene.project.join("src/cart.py"), " + 1", ""),
        ]
    };
    for (call, same) in calls(&large).iter().zip(&calls(&small)) {
        let name = call.input["command"].as_str().map_or(call.tool.clone(), |command| format!("`{command}`"));
        row(&name, race([large.bridge(&large.before(call)), small.bridge(&small.before(same))]));
    }
    #[cfg(target_os = "linux")]
    beside_the_app(&small);
}

#[cfg(target_os = "linux")]
fn beside_the_app(scene: &Scene) {
    let payload = scene.before(&Call::bash("git status"));
    let measure = |state: &str| {
        row(state, race([scene.bridge(&payload), crate::race::Runner::new(scene.command("true"), &payload)]))
    };
    let desktop = testbed::Desktop::start(&scene.sandbox);
    table("PreToolUse, by what the app does", "ms", ["Bridge", "`true`"]);
    measure("Closed");
    let app = desktop.start_app(&["--hidden"]);
    desktop.tray().item(&["shop"]);
    measure("Busy with these events");
    let signal = |signal: &str| scene.sandbox.run("kill", &[signal, &app.id().to_string()]).success();
    signal("-STOP");
    measure("Stopped");
    signal("-CONT");
}
