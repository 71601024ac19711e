//! `format`, `lint` and `typecheck`: one after the other, on the file that was edited.

use anyhow::{Result, ensure};
use config::checks::{CheckName, Checks, FileCheck};
use journal::{CheckOutcome, Text};

use crate::{
    brief, detect,
    edited::Edited,
    job::{FILE, Job},
    pass::{Attempt, Pass, Ran},
    rewrite, turn,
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
    turn::note_command(pass, &job.line);
    let ran = if let Some(printing) = rewrite::printing(job) {
        rewrite::run(pass, attempt, &printing, edited, settings.timeout)?
    } else {
        let _whole_package = (!job.line.contains(FILE)).then(|| pass.lock_job(job)).transpose()?;
        pass.execute(attempt, &edited.project, "", settings.timeout)?
    };
    ran.ensure_tool_was_there()?;
    // The detected tools exit with 2 for their own trouble, such as a bad setting. Some also do for the file's.
    let is_own_trouble = job.found_in.is_some() && ran.code == 2 && !job.program().ends_with("tsc");
    let names_a_source = ran.output.contains(file_name(edited)) || ran.output.contains(".py:");
    ensure!(!is_own_trouble || names_a_source, "it said \"{}\"", Text::head(ran.output.trim(), 400));
    Ok(ran)
}
