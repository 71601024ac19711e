//! Jest.

use super::{Operand, Runner, USUAL, javascript};
use crate::{
    lines::is_cut_mark,
    report::{Failure, Report},
    scan::{blocks, count_before, duration_ms, starts_with_any},
};

pub static RUNNER: Runner = Runner {
    name: "jest",
    commands: &["jest", "react-scripts test"],
    hints: &["Tests:  ", "● ", "Test Suites: ", "No tests found"],
    read,
    operand: Operand::PathPart,
    name_options: "-t --testNamePattern",
    suite_options: "-c --selectProjects --rootDir",
    ..USUAL
};

const NOTICES: &[&str] = &["Console", "Validation ", "Deprecation Warning", "Cannot log after", "process.exit called"];

fn read(lines: &[&str]) -> Report {
    let mut report = Report::default();
    for line in lines {
        if let Some(counts) = line.strip_prefix("Tests:  ").filter(|counts| counts.ends_with(" total")) {
            let count = |labels| count_before(counts, labels);
            report.count(count(&["passed"]), count(&["failed"]), count(&["skipped", "todo"]));
        } else if let Some(counts) = line.strip_prefix("Test Suites: ") {
            report.has_mark = true;
            report.is_red |= count_before(counts, &["failed"]) > 0;
            report.stopped_early |= counts.contains(" of ");
        } else if let Some(time) = line.strip_prefix("Time:  ") {
            report.took(duration_ms(time));
        } else if line.starts_with("No tests found, exiting with code 1") {
            report.is_broken = true;
        }
    }
    for part in lines.chunk_by(|_, next| suite(next).is_none() && !is_cut_mark(next)) {
        read_suite(part, &mut report);
    }
    report.is_broken |= report.is_red && report.failed == Some(0);
    report
}

/// Reads "FAIL project file (5 s)" as whether it failed, and the file.
fn suite(line: &str) -> Option<(bool, &str)> {
    let (verdict, rest) = line.strip_prefix(' ').unwrap_or(line).split_once(' ')?;
    let rest = Some(rest.trim()).filter(|_| verdict == "FAIL" || verdict == "PASS")?;
    let rest = javascript::without_time(rest).unwrap_or(rest);
    let file = rest.split_once(' ').filter(|(project, _)| !project.contains('/')).map_or(rest, |(_, file)| file.trim());
    Some((verdict == "FAIL", file))
}

fn read_suite(lines: &[&str], report: &mut Report) {
    let (is_failed, file) = lines.first().and_then(|line| suite(line)).unzip();
    if is_failed == Some(false) {
        return report.complete_groups.extend(file.map(String::from));
    }
    let mut own = Vec::new();
    let ends = |line: &str| starts_with_any(line, &["Test Suites: ", "Summary of all"]);
    for (title, body) in blocks(lines, |line| line.strip_prefix("  ● "), ends) {
        report.has_mark |= file.is_some();
        if title == "Test suite failed to run" {
            report.is_broken = true;
        } else if !starts_with_any(title, NOTICES) && !title.starts_with(' ') {
            own.push(javascript::failure(title, body, file).in_group(file));
        }
    }
    if own.is_empty() && file.is_some() {
        let crossed = lines.iter().filter_map(|line| line.trim_start().strip_prefix("✕ "));
        let named = crossed.map(|title| Failure::new(javascript::without_time(title).unwrap_or(title), ""));
        own.extend(named.map(|failure| Failure { file: file.map(Into::into), ..failure }));
    }
    report.failures.append(&mut own);
}
