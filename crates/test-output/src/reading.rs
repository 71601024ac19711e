//! Weighs what the runners printed against the command and its exit code.

use journal::{TestFailure, TestOutcome, TestRun, TestScope, Text};

use crate::{
    Exit, Run,
    command::{Line, View},
    coverage::checksum,
    lines,
    places::Places,
    report::Report,
    runners::{self, Runner, unknown},
    selection,
};

const MOST_FAILURES: usize = 200;
const MOST_PASSES: usize = 2_000;
const MOST_GROUPS: usize = 200;
/// Of one runner in one command line. Each keeps its own copy of the passes.
const MOST_CALLS: usize = 50;
const NAME_BYTES: usize = 300;
const MESSAGE_BYTES: usize = 600;
const TAIL_BYTES: usize = 3_000;
/// Options with which a package manager goes on to the next package after a red one.
const GOING_ON: &str = "--workspaces -ws --no-bail --continue";
/// Options after which a runner may print nothing that we know.
const REPORTERS: &str = "--reporter --reporters -R --test-reporter --format --json --teamcity";

/// `None` if it was no test run, or if neither the output nor the exit code tells how it went.
pub fn read(run: &Run) -> Option<TestRun> {
    let line = Line::read(run, false)?;
    let (test_run, is_told) = read_output(run, &line);
    is_told.then_some(test_run)
}

/// For a command that is known to run the tests. Where nothing else tells how it went, its exit code does.
pub fn read_known(run: &Run) -> TestRun {
    match read_output(run, &Line::known(run)) {
        (test_run, false) if run.exit == Exit::Code(0) => TestRun { outcome: TestOutcome::Passed, ..test_run },
        (test_run, _) => test_run,
    }
}

fn read_output(run: &Run, line: &Line) -> (TestRun, bool) {
    let text = lines::without_colour(run.output);
    let candidates: Vec<_> = runners::ALL.iter().filter(|it| line.may_start(it) && it.may_be_in(&text)).collect();
    if candidates.is_empty() && !line.asks_for_tests() {
        return (TestRun::default(), false);
    }
    let lines = lines::split(&text);
    let mut reports: Vec<_> = candidates.into_iter().map(|runner| (*runner, runner.report(&lines))).collect();
    reports.retain(|(runner, report)| {
        report.is_recognised() || line.names(runner) && (report.is_broken || !report.failures.is_empty())
    });
    let is_recognised = !reports.is_empty();
    if !is_recognised {
        if !line.asks_for_tests() {
            return (TestRun::default(), false);
        }
        reports.push((line.only_runner().unwrap_or(&unknown::RUNNER), unknown::RUNNER.report(&lines)));
    }
    let view = line.view(run.output, &lines);
    let outcome = outcome(line, &reports, view, &lines);
    let green_parts = |(runner, report): &(&Runner, Report)| {
        if runner.sums_up_in_parts {
            report.green_counts.max(report.complete_groups.len())
        } else {
            report.green_counts
        }
    };
    let seen_green = reports.iter().map(green_parts).sum();
    let outcome = outcome.filter(|outcome| *outcome != TestOutcome::Passed || !line.may_hide_a_call(view, seen_green));
    let is_told = outcome.is_some() && (is_recognised || !line.may_have_failed_elsewhere(run.exit, &text));
    let mut test_run = assemble(run, line, reports, outcome.unwrap_or_default(), view);
    let is_explained = !test_run.failures.is_empty() && test_run.scopes.iter().all(|scope| scope.is_complete);
    if !is_recognised || test_run.outcome != TestOutcome::Passed && !is_explained {
        test_run.output_tail = Text::tail(text.replace("\r\n", "\n").trim_end(), TAIL_BYTES);
    }
    (test_run, is_told)
}

fn outcome(line: &Line, reports: &[(&Runner, Report)], view: View, lines: &[&str]) -> Option<TestOutcome> {
    let any = |is: fn(&Report) -> bool| reports.iter().any(|(_, report)| is(report));
    let is_green = reports.iter().all(|(_, report)| report.is_green());
    let ran_nothing = reports.iter().all(|(_, report)| report.passed == Some(0));
    let may_hide_failures = view == View::Part
        && reports.iter().any(|(it, _)| it.sums_up_in_parts || it.counts_on_several_lines)
        || view != View::Whole && line.has_option(GOING_ON);
    let says_it_failed = line.asks_for_tests() && unknown::shows_failed_script(lines);
    let is_direct = line.only_runner().is_some();
    Some(match line.exit {
        // What else looks red was printed by a test. Build tools can be told to ignore failures, though.
        Exit::Code(0)
            if line.is_one_call() && reports.iter().all(|(it, report)| !it.sums_up_in_parts || !report.has_summary) =>
        {
            TestOutcome::Passed
        }
        _ if any(|report| !report.failures.is_empty()) => TestOutcome::Failed,
        // Some runners count a file that did not load as a failed test.
        _ if ran_nothing
            && any(|report| report.is_red)
            && (any(|report| report.is_broken) || unknown::shows_build_error(lines)) =>
        {
            TestOutcome::Broken
        }
        _ if any(Report::has_failures) => TestOutcome::Failed,
        _ if any(|report| report.is_broken) => TestOutcome::Broken,
        Exit::Code(0) if !any(|report| report.is_red) => TestOutcome::Passed,
        _ if any(|report| report.is_red) => TestOutcome::Failed,
        // A script that does more than test may have failed at anything.
        Exit::Code(_) if is_green && !line.asks_for_tests() && view.has_end() => TestOutcome::Passed,
        Exit::Unknown if is_green && !may_hide_failures && !says_it_failed => TestOutcome::Passed,
        _ if !is_green && unknown::shows_build_error(lines) => TestOutcome::Broken,
        Exit::Code(_)
            if is_direct && view == View::Whole && !any(Report::is_recognised) && !line.has_option(REPORTERS) =>
        {
            TestOutcome::Broken
        }
        Exit::Code(_) => TestOutcome::Failed,
        Exit::Unknown if says_it_failed => TestOutcome::Failed,
        Exit::Unknown => return None,
    })
}

pub fn assemble(run: &Run, line: &Line, reports: Vec<(&Runner, Report)>, outcome: TestOutcome, view: View) -> TestRun {
    let mut test_run = TestRun { command: run.command.into(), outcome, ..TestRun::default() };
    let names: Vec<_> = reports.iter().filter_map(|(runner, _)| runner.label()).collect();
    test_run.runner = (!names.is_empty()).then(|| names.join(", "));
    let has_red_report = reports.iter().any(|(_, report)| !report.is_green());
    for (runner, mut report) in reports {
        if outcome == TestOutcome::Passed {
            report.failures.clear();
            report.failed = report.failed.and(Some(0));
        }
        let launches = line.launches_of(runner);
        let places = Places::new(launches.first().map_or(run.cwd, |launch| &launch.folder), run.checkout);
        let room = MOST_FAILURES - test_run.failures.len();
        // A runner that sums up each part by itself may have had parts that were not shown.
        let shows_every_part = view == View::Whole || !runner.sums_up_in_parts;
        let is_complete = match outcome {
            _ if report.passed == Some(0) && report.failed == Some(0) && shows_every_part => false,
            TestOutcome::Passed => line.exit == Exit::Code(0) || shows_every_part || view.has_end(),
            _ if report.is_green() => has_red_report && shows_every_part,
            _ => {
                let ran_all = shows_every_part && !report.is_broken && !report.stopped_early && !line.stops_early();
                ran_all && report.has_failures() && report.names_every_failure() && report.failures.len() <= room
            }
        };
        if !shows_every_part && view != View::Verdicts {
            (report.passed, report.skipped, report.duration_ms) = (None, None, None);
        }
        if report.failures.len() > room || outcome != TestOutcome::Passed && line.stops_early() {
            report.complete_groups.clear();
        }
        for launch in launches.iter().take(MOST_CALLS) {
            let mut selection = selection::read(launch, runner, &Places::new(&launch.folder, run.checkout));
            selection.runner = runner.label().map(Into::into);
            selection.size = report.passed.map(|passed| passed.saturating_add(report.failed.unwrap_or(0)));
            // Of several calls of one runner, a red line does not say which ones ran.
            let is_complete = is_complete
                && (launches.len() == 1 || outcome == TestOutcome::Passed)
                && launch.arguments.len() <= selection::MOST_ARGUMENTS
                && launch.arguments.iter().all(|word| shell::is_known(word));
            test_run.scopes.push(TestScope {
                selection,
                is_complete,
                complete_groups: groups(&report.complete_groups),
                passes: report.passes.iter().take(MOST_PASSES).map(|name| checksum(name)).collect(),
                pass_groups: groups(&report.pass_groups),
            });
        }
        test_run.failures.extend(report.failures.iter().take(room).map(|failure| TestFailure {
            name: Text::head(&failure.name, NAME_BYTES),
            file: places.file_of(failure, runner.within_package).map(|file| Text::from(file).to_string()),
            line: failure.line,
            message: Text::head(&failure.message, MESSAGE_BYTES),
            runner: runner.label().map(Into::into),
            group: failure.group.as_deref().map(|group| Text::head(group, NAME_BYTES)),
        }));
        test_run.passed = add(test_run.passed, report.passed, u32::saturating_add);
        test_run.failed = add(test_run.failed, report.failed, u32::saturating_add);
        test_run.skipped = add(test_run.skipped, report.skipped, u32::saturating_add);
        test_run.duration_ms = add(test_run.duration_ms, report.duration_ms, u64::saturating_add);
    }
    test_run
}

fn groups(names: &[String]) -> Vec<Text> {
    names.iter().take(MOST_GROUPS).map(|name| Text::head(name, NAME_BYTES)).collect()
}

fn add<T: Copy>(total: Option<T>, more: Option<T>, plus: fn(T, T) -> T) -> Option<T> {
    total.into_iter().chain(more).reduce(plus)
}
