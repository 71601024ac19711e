//! The bridge beside rippy, another guard written in Rust.

use crate::{
    race::{Runner, race, row, table},
    scene::Scene,
};

pub fn run() {
    let program = std::env::var("TENTERHOOK_BENCH_RIPPY").expect("run `cargo xtask bench`, which installs rippy");
    let scene = Scene::new();
    table("Everyday calls", "ms", ["rippy", "Bridge"]);
    for (case, payload) in scene.everyday_calls() {
        let mut rippy = scene.command(&program);
        rippy.args(["--mode", "claude"]);
        row(&case, race([Runner::new(rippy, &payload), scene.bridge(&payload)]));
    }
}
