//! The bridge beside rippy, another guard written in Rust.

use serde_json::Value;
use testbed::Call;

use crate::{
    race::{Runner, race, row, table},
    scene::Scene,
};

pub fn run() {
    let program = std::env::var("TENTERHOOK_BENCH_RIPPY").expect("run `cargo xtask bench`, which installs rippy");
    let scene = Scene::new();
    let rippy = |payload: &Value| {
        let mut rippy = scene.command(&program);
        rippy.args(["--mode", "claude"]);
        Runner::new(rippy, payload)
    };
    table("Everyday calls", "ms", ["rippy", "Bridge"]);
    for (case, payload) in scene.everyday_calls() {
        row(&case, race([rippy(&payload), scene.bridge(&payload)]));
    }
    // No guard could do better than this.
    let read = scene.before(&Call::read(scene.project.join("src/cart.py")));
    let mut idle = scene.session.bridge_command();
    idle.arg("--version");
    row("Read, beside a bridge that only prints its version", race([rippy(&read), Runner::new(idle, &read)]));
}
