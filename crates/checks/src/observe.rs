//! Reading a test run from its output and its JUnit report.

use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result};
use journal::TestRun;
use state::Fact;
use test_output::Run;

use crate::{Context, now_ms, standing};

const MAX_REPORT_BYTES: u64 = 64 * 1024 * 1024;
/// A hook starts a moment after the command has ended, and some file systems keep time in whole seconds.
const REPORT_SLACK: Duration = Duration::from_secs(2);

/// The test run that a shell command was, if any. It is taken into the worktree's standing.
pub fn observe(cx: &Context, run: &Run, duration_ms: Option<u64>) -> Option<TestRun> {
    let printed = test_output::read(run);
    let may_have_report =
        !cx.settings.checks.tests.junit.is_empty() && (printed.is_some() || test_output::may_run_tests(run.command));
    // The output still tells how it went when the report is damaged or the record cannot be written.
    let reported = may_have_report.then(|| report_of(cx, run, Duration::from_millis(duration_ms.unwrap_or(0))));
    let mut test_run = reported.and_then(|reported| reported.ok()?).or(printed)?;
    test_run.duration_ms = duration_ms.or(test_run.duration_ms);
    let _ = standing::record(cx.dirs, run.checkout, &mut test_run, now_ms());
    Some(test_run)
}

/// The configured JUnit report, if the run that has just ended wrote it.
pub fn report_of(cx: &Context, run: &Run, duration: Duration) -> Result<Option<TestRun>> {
    let name = &cx.settings.checks.tests.junit;
    if name.is_empty() {
        return Ok(None);
    }
    let written = [run.cwd, run.checkout].into_iter().find_map(|folder| {
        let path = folder.join(name);
        let modified = path.metadata().ok()?.modified().ok()?;
        (modified.elapsed().unwrap_or_default() <= duration.saturating_add(REPORT_SLACK)).then_some((path, modified))
    });
    let Some((path, modified)) = written else { return Ok(None) };
    let last_read = Fact::<Option<SystemTime>>::keyed(cx.dirs, "junit", &path.to_string_lossy());
    if last_read.update(|last| last.replace(modified))? == Some(modified) {
        return Ok(None);
    }
    let xml = config::files::read_text(&path, MAX_REPORT_BYTES).with_context(|| format!("could not read {name}"))?;
    xml.map(|xml| test_output::read_junit(&xml, run)).transpose()
}
