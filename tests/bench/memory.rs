//! Peak resident memory.

use std::path::Path;

use serde_json::Value;
use testbed::programs::program;

use crate::{
    race::{Runner, median, row, table},
    scene::Scene,
};

pub fn run() {
    // The option for a format is GNU's.
    if !cfg!(target_os = "linux") {
        return println!("\nPeak memory is measured on Linux only.");
    }
    let scene = Scene::new();
    let programs = [program("tenterhook-bridge"), "true".into()];
    table("Peak memory", "MiB", ["Bridge", "`true`"]);
    for (case, payload) in scene.everyday_calls().into_iter().chain(scene.large_calls()) {
        row(&case, programs.each_ref().map(|program| peak(&scene, program, &payload)));
    }
}

/// A child's peak starts at its parent's size, so the parent has to be something small.
fn peak(scene: &Scene, program: &Path, payload: &Value) -> f64 {
    let mut time = scene.command("/usr/bin/time");
    time.arg("--format=%M").arg(program);
    let mut runner = Runner::new(time, payload);
    let mut kibibytes = [(); 5].map(|()| {
        let report = String::from_utf8_lossy(&runner.run().stderr).into_owned();
        report.trim().parse().unwrap_or_else(|_| panic!("{} complained: {report}", program.display()))
    });
    median(&mut kibibytes) / 1024.0
}
