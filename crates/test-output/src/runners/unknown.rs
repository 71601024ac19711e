//! What can be told without knowing the runner.

use super::{Operand, Runner, USUAL, javascript, tap};
use crate::{
    report::{Failure, Report},
    scan::{contains_any, count_before, place, starts_with_any},
};

const CLOSING_LINES: usize = 12;

pub static RUNNER: Runner = Runner { read, operand: Operand::Suite, ..USUAL };

fn read(lines: &[&str]) -> Report {
    let mut report = Report::default();
    let failed = tap::points(lines).filter(|(point, _)| !point.is_ok);
    report.failures.extend(failed.map(|(point, body)| failure(&point.name, body)));
    let mut counts = lines.iter().rev().take(CLOSING_LINES).map(|line| {
        (count_before(line, &["passed", "passing"]), count_before(line, &["failed", "failing", "failure", "failures"]))
    });
    if let Some((passed, failed)) = counts.find(|(passed, _)| *passed > 0) {
        report.count(passed, failed, 0);
    }
    report
}

/// TAP may describe a failure in YAML.
fn failure(name: &str, body: &[&str]) -> Failure {
    let field = |key| body.iter().find_map(|line| Some(line.trim_start().strip_prefix(key)?.trim_matches(['"', '\''])));
    match field("message: ").filter(|said| !said.starts_with(['|', '>'])) {
        Some(said) => Failure::new(name, said).at(field("at: ").and_then(place)),
        None => javascript::failure(name, body, None),
    }
}

/// Whether a compiler, a loader or the shell gave up before any test could run.
pub fn shows_build_error(lines: &[&str]) -> bool {
    const STARTS: &[&str] = &[
        "error[E",
        "error: could not ",
        "error: no test target",
        "error: failed to ",
        "SyntaxError",
        "ImportError",
        "ModuleNotFoundError",
        "IndentationError",
        "ERROR: usage",
        "ERROR: file or directory not found",
        "CMake Error",
        "PHP Parse error",
        "Error: No test",
        "PHP Fatal error",
        "go: cannot find main module",
        "go: go.mod file not found",
    ];
    const PARTS: &[&str] = &[
        "command not found",
        ": not found",
        "Cannot find module",
        "Cannot find package",
        "No module named",
        "error TS",
        "error CS",
        "Missing script",
        "No rule to make target",
        "undefined reference to",
        "(LoadError)",
        "(SyntaxError)",
        "COMPILATION ERROR",
        "Compilation failed",
        "is not recognized as",
        "Failed to spawn",
    ];
    let is_compiler_error =
        |line: &str| line.split_once(": error: ").is_some_and(|(at, _)| at.ends_with(|c: char| c.is_ascii_digit()));
    lines.iter().any(|line| starts_with_any(line, STARTS) || contains_any(line, PARTS) || is_compiler_error(line))
}

/// Whether the tool that ran a script says that it failed, which a pipe does not hide.
pub fn shows_failed_script(lines: &[&str]) -> bool {
    const SIGNS: &[&str] =
        &["make: *** ", "npm error Lifecycle", "ELIFECYCLE", "error Command failed", "error: Recipe", "error: script"];
    lines.iter().any(|line| starts_with_any(line.trim_start(), SIGNS) && !line.ends_with("(ignored)"))
}
