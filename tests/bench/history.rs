//! Catching up on the journal, and looking through a small and a large history in the CLI and the window.

use testbed::Sandbox;

use crate::{
    race::{Runner, race, row, table},
    workload,
};

const SIZES: [u64; 2] = [1_000_000, 10_000];
/// All but the last find as many rows in the small history as in the large one, so that only the size differs.
pub const SEARCHES: [(&str, &str); 8] = [
    ("a common word", "ledger"),
    ("a common path", "project-3/src/"),
    ("a name in 20 rows, made of common parts", workload::RARE_NAME),
    ("a word that is nowhere", "nowhere"),
    ("two letters that are nowhere", "zq"),
    ("two common words that share no row", "project-3 project-4"),
    ("three common words that share no row", "fixed upload tail"),
    ("a name in about 40 rows of a million", "ledger_417"),
];

pub fn run() {
    println!(
        "\n### Catching up on the journal\n\n| Events | Events a second | Peak (MB) | Database (MB) |\n|--:|--:|--:|--:|"
    );
    let sandboxes = SIZES.map(|rows| {
        let sandbox = Sandbox::new();
        sandbox.folder("code/project-4");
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
        "log --project code/project-4",
        "log --tool Edit --before 14d",
        "log --kind blocked --search nowhere",
        "log --kind other",
        "show 5",
        "status",
        "sessions",
        "tests",
        "rules --project code/project-4",
        "check ls",
        "install --dry-run",
    ];
    let commands = commands.map(|command| (format!("`{command}`"), Vec::from_iter(command.split(' '))));
    let searches = SEARCHES.map(|(case, search)| (format!("Search, {case}"), vec!["log", "--search", search]));
    for (case, arguments) in commands.into_iter().chain(searches) {
        let runner = |sandbox: &Sandbox| {
            let mut program = sandbox.command("tenterhook");
            program.args(&arguments).arg("--json");
            Runner::new(program, "")
        };
        row(&case, race(sandboxes.each_ref().map(runner)));
    }
    #[cfg(target_os = "linux")]
    crate::browsing::run(&sandboxes);

    table("Going through the whole history, once", "ms", ["1,000,000 rows", "10,000 rows"]);
    for command in ["log --all --json", "rules replay lockfiles --project code/project-4", "forget --before 21d"] {
        let time = |sandbox| workload::measure(sandbox, &Vec::from_iter(command.split(' '))).0.as_secs_f64() * 1000.0;
        row(&format!("`{command}`"), sandboxes.each_ref().map(time));
    }
}
