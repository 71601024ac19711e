//! Large calls, beside a program that only reads them.

use crate::{
    race::{Runner, race, row, table},
    scene::Scene,
};

pub fn run() {
    let scene = Scene::new();
    table("Large calls", "ms", ["Bridge", "`wc -c`"]);
    for (case, payload) in scene.large_calls() {
        let mut count = scene.command("wc");
        count.arg("-c");
        row(&case, race([scene.bridge(&payload), Runner::new(count, &payload)]));
    }
}
