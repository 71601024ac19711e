//! `format`, `lint` and `typecheck`: one after the other, on the file that was edited.

use anyhow::{Context, Result, ensure};
use config::checks::{CheckName, Checks, FileCheck};
use journal::{CheckOutcome, Text};

use crate::{
    brief, detect,
    edited::Edited,
    job::{FILE, Job},
    pass::{Attempt, Pass, Ran},
    turn,
};

pub fn in_order(checks: &Checks) -> [(CheckName, &FileCheck); 3] {
    [(CheckName::Format, &checks.format), (CheckName::Lint, &checks.lint), (CheckName::Typecheck, &checks.typecheck)]
}

pub fn run(pass: &mut Pass, edited: &Edited) {
    let jobs: Vec<_> = in_order(pass.checks())
        .into_iter()
        .filter(|(_, settings)| settings.enabled)
        .flat_map(|(check, settings)| jobs(check, settings, edited).into_iter().map(move |job| (check, settings, job)))
        .collect();
    let Some((first, ..)) = jobs.first().filter(|_| !edited.is_ignored()) else { return };
    let _file = match pass.lock(&edited.path.to_string_lossy()) {
        Ok(lock) => lock,
        Err(error) => return pass.broken(&Attempt::new(*first, None, Some(&edited.path)), &error),
    };
    for (check, settings, job) in &jobs {
        let attempt = Attempt::new(*check, Some(job), Some(&edited.path));
        match execute(pass, &attempt, job, settings, edited) {
            Ok(ran) if ran.code == 0 => pass.record(&attempt, CheckOutcome::Passed, ""),
            Ok(ran) => {
                let problems = brief::problems(&ran.output, file_name(edited));
                let (tool, name) = (job.label(&edited.project.checkout), &edited.name);
                let message = format!("After the edit of {name}, {tool} failed:\n{problems}");
                pass.record(&attempt, CheckOutcome::Failed, &message);
                // A file that cannot be formatted is usually halfway through a series of edits.
                // A linter and a type checker may also find the very same error.
                let is_told =
                    pass.report.send_back.as_ref().is_some_and(|told| told.ends_with(&format!(":\n{problems}")));
                if *check != CheckName::Format && !is_told {
                    pass.send_back(message.trim_end());
                }
            }
            Err(error) => pass.broken(&attempt, &error),
        }
    }
}

fn jobs(check: CheckName, settings: &FileCheck, edited: &Edited) -> Vec<Job> {
    let matching = settings.by_glob.iter().filter(|(glob, _)| glob.matches(&edited.name));
    let line = match matching.max_by_key(|(glob, _)| glob.as_str().len()) {
        Some((_, line)) if line.trim().is_empty() => return Vec::new(),
        Some((_, line)) => line,
        None if settings.command.is_empty() => return detect::for_file(check, &edited.path, &edited.project),
        None => &settings.command,
    };
    vec![Job::configured(line, &edited.project.checkout)]
}

fn file_name<'a>(edited: &'a Edited) -> &'a str {
    edited.name.rsplit('/').next().unwrap_or_default()
}

fn execute(pass: &mut Pass, attempt: &Attempt, job: &Job, settings: &FileCheck, edited: &Edited) -> Result<Ran> {
    // Given a path, rustfmt would also rewrite every module that the file declares.
    let is_filter = job.is_detected("rustfmt");
    let input = if is_filter { edited.text().context("the file is too large or is not UTF-8")? } else { String::new() };
    let _whole_package = (!is_filter && !job.line.contains(FILE)).then(|| pass.lock_job(job)).transpose()?;
    turn::note_command(pass, &job.line);
    let ran = pass.execute(attempt, &edited.project, &input, settings.timeout)?;
    ran.ensure_tool_was_there()?;
    // The detected tools exit with 2 for their own trouble, such as a bad setting. Some also do for the file's.
    let is_own_trouble = job.found_in.is_some() && ran.code == 2 && !job.program().ends_with("tsc");
    let names_a_source = ran.output.contains(file_name(edited)) || ran.output.contains(".py:");
    ensure!(!is_own_trouble || names_a_source, "it said \"{}\"", Text::head(ran.output.trim(), 400));
    if is_filter && ran.code == 0 {
        replace(edited, &input, ran.stdout.as_deref().unwrap_or_default())?;
    }
    Ok(ran)
}

fn replace(edited: &Edited, before: &str, formatted: &str) -> Result<()> {
    const BOM: &str = "\u{feff}";
    let bom = if before.starts_with(BOM) && !formatted.starts_with(BOM) { BOM } else { "" };
    // Reading from its input, rustfmt forgets the file's line endings.
    let lost_crlf =
        before.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) && !formatted.contains("\r\n");
    let after = format!("{bom}{}", formatted.replace('\n', if lost_crlf { "\r\n" } else { "\n" }));
    if formatted.is_empty() || after == before || edited.text().as_deref() != Some(before) {
        return Ok(());
    }
    config::files::write_private(&edited.path, after.as_bytes())
        .with_context(|| format!("could not write {}", edited.name))
}
