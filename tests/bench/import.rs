//! Importing transcripts that the real client wrote.

use std::fs;

use testbed::{Call, Claude, Sandbox, Step};

use crate::workload;

pub fn run() {
    let recorded = record_a_session();
    println!("\n### Importing transcripts\n\n| Size (MB) | MB a second | Peak (MB) |\n|--:|--:|--:|");
    for megabytes in [50, 500] {
        let sandbox = Sandbox::new();
        let copies = megabytes * 1_000_000 / recorded.len();
        for copy in 0..copies {
            let rows = recorded.replace("toolu_000000", &format!("toolu_{copy:06}"));
            sandbox.write(format!(".claude/projects/shop/{copy}.jsonl"), rows);
        }
        let (took, peak_mb) = workload::measure(&sandbox, &["import"]);
        assert_eq!(sandbox.cli_json(&["log", "--all", "--kind", "blocked"]).len(), copies);
        println!("| {megabytes} | {:.0} | {peak_mb:.0} |", (copies * recorded.len()) as f64 / 1e6 / took.as_secs_f64());
    }
}

/// Sixty reads, edits and commands on files of 8 KB, and one block.
fn record_a_session() -> String {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    sandbox.cli(&["install"]);
    let mut calls = vec![Call::write(shop.join("yarn.lock"), "x")];
    for number in 0..20 {
        let source: String =
            (0..200).map(|line| format!("export const rate_{number}_{line} = \"a rate\";\n")).collect();
        let file = shop.write(format!("src/{number}.ts"), source);
        calls.extend([Call::read(&file), Call::edit(&file, "_7 =", "_seven ="), Call::bash("git status --short")]);
    }
    Claude::new(&shop).turn("Rename them.", calls.into_iter().map(Step::from).collect());
    let folder = sandbox
        .join(".claude/projects")
        .read_dir()
        .expect("no transcripts")
        .flatten()
        .next()
        .expect("no project")
        .path();
    let mut files = folder.read_dir().expect("no transcripts").flatten().map(|file| file.path());
    files.find_map(|file| fs::read_to_string(file).ok()).expect("no transcript")
}
