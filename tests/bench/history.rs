//! Catching up on the journal, and looking through a small and a large history in the CLI and the window.

use testbed::Sandbox;

use crate::{
    race::{Runner, race, row, table},
    workload,
};

const SIZES: [u64; 2] = [1_000_000, 10_000];

pub fn run() {
    println!(
        "\n### Catching up on the journal\n\n| Events | Events a second | Peak (MB) | Database (MB) |\n|--:|--:|--:|--:|"
    );
    let sandboxes = SIZES.map(|rows| {
        let sandbox = Sandbox::new();
        sandbox.folder("code/project-3");
        let filled = workload::fill(&sandbox, rows);
        let megabytes = sandbox.dirs().history().metadata().map_or(0, |file| file.len() >> 20);
        let rate = filled.events as f64 / filled.took.as_secs_f64();
        println!("| {} | {rate:.0} | {:.0} | {megabytes} |", filled.events, filled.peak_mb);
        sandbox
    });

    table("The history in the CLI", "ms", ["1,000,000 rows", "10,000 rows"]);
    let commands = [
        "log",
        "log --kind blocked",
        "log --project code/project-3",
        "log --tool Edit --before 14d",
        "log --search ledger",
        "log --search ledger_417",
        "log --search project-3/src/tax/cart_88",
        "log --search nowhere",
        "log --search zq",
        "log --kind blocked --search nowhere",
        "show 5",
        "status",
    ];
    for command in commands {
        let runner = |sandbox: &Sandbox| {
            let mut program = sandbox.command("tenterhook");
            program.args(command.split(' ')).arg("--json");
            Runner::new(program, "")
        };
        row(&format!("`{command}`"), race(sandboxes.each_ref().map(runner)));
    }
    #[cfg(target_os = "linux")]
    crate::window::queries(&sandboxes);
}
