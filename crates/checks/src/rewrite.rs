//! Slow tools print the new text, and we write it. Left to write it themselves, they would undo an edit made meanwhile.

use std::collections::HashMap;

use anyhow::{Context, Result};
use config::checks::Timeout;
use serde_json::Value;

use crate::{
    edited::Edited,
    job::Job,
    pass::{Attempt, Pass, Ran},
};

/// A program, and what to replace in its line so that it prints.
const PRINTING: [(&str, &str, &str); 4] = [
    ("prettier", " --write", ""),
    ("black", "{file}", "--stdin-filename {file} -"),
    ("eslint", "--fix", "--fix-dry-run --format json"),
    // It always prints: given a path, it would also rewrite every module that the file declares.
    ("rustfmt", "", ""),
];

pub fn printing(job: &Job) -> Option<Job> {
    let (_, old, new) = PRINTING.into_iter().find(|(program, ..)| job.is_detected(program))?;
    Some(Job { line: job.line.replacen(old, new, 1), ..job.clone() })
}

pub fn run(pass: &mut Pass, attempt: &Attempt, printing: &Job, edited: &Edited, timeout: Timeout) -> Result<Ran> {
    let before = edited.text().context("the file is too large or is not UTF-8")?;
    let printing_attempt = Attempt::new(attempt.check, Some(printing), attempt.file);
    let mut ran = pass.execute(&printing_attempt, &edited.project, &before, timeout)?;
    let printed = ran.stdout.take().unwrap_or_default();
    let after = match printing.program() {
        "eslint" => eslint_fixes(&printed, &edited.name, &mut ran.output),
        _ if ran.code != 0 => None,
        "rustfmt" => Some(with_marks_of(&before, &printed)),
        // Its settings and plugins are programs, and what they log must not end up in the file.
        "prettier" if adds_words(&before, &printed) => {
            return pass.execute(attempt, &edited.project, "", timeout);
        }
        _ => Some(printed),
    };
    if let Some(after) = after.filter(|after| !after.is_empty() && *after != before)
        && edited.text() == Some(before)
    {
        config::files::write_private(&edited.path, after.as_bytes())
            .with_context(|| format!("could not write {}", edited.name))?;
    }
    Ok(ran)
}

fn adds_words(before: &str, after: &str) -> bool {
    let mut added = HashMap::<String, i64>::new();
    for (text, step) in [(before, -1), (after, 1)] {
        for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
            *added.entry(word.to_lowercase()).or_default() += step;
        }
    }
    added.into_values().any(|count| count > 0)
}

/// The fixed text, if there is one. `output` becomes the errors that are left.
fn eslint_fixes(printed: &str, name: &str, output: &mut String) -> Option<String> {
    let report: Value =
        printed.lines().rev().find_map(|line| serde_json::from_str(line).ok().filter(Value::is_array))?;
    let line = |error: &Value| {
        let [message, rule] = ["message", "ruleId"].map(|field| error[field].as_str().unwrap_or_default());
        format!("{name}:{}:{}  {message}  {rule}\n", error["line"], error["column"])
    };
    *output = report[0]["messages"].as_array()?.iter().map(line).collect();
    report[0]["output"].as_str().map(str::to_owned)
}

/// Reading from its input, rustfmt forgets the file's byte order mark and line endings.
fn with_marks_of(before: &str, formatted: &str) -> String {
    const BOM: &str = "\u{feff}";
    let bom = if before.starts_with(BOM) && !formatted.is_empty() && !formatted.starts_with(BOM) { BOM } else { "" };
    let lost_crlf =
        before.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) && !formatted.contains("\r\n");
    format!("{bom}{}", formatted.replace('\n', if lost_crlf { "\r\n" } else { "\n" }))
}
