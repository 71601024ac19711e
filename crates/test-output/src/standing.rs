//! What fails now in one checkout.

use std::mem;

use journal::{Starter, TestFailure, TestOutcome, TestRun, TestSelection};
use serde::{Deserialize, Serialize};

use crate::{
    coverage::{are_related, clears, is_same_runner},
    scan::leaf,
};

const MOST_FAILING: usize = 500;
const MOST_BROKEN: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    /// Oldest first.
    pub failing: Vec<FailingTest>,
    /// So that a green run of one package does not hide another that does not build.
    pub broken: Vec<BrokenSuite>,
    pub last_run: Option<LastTestRun>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BrokenSuite {
    pub since_ms: u64,
    seen_by: TestSelection,
    /// The agent may have called the wrong runner, so a run of any other there counts as its next try.
    may_be_mistake: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FailingTest {
    pub failure: TestFailure,
    pub since_ms: u64,
    /// False for a failed run that named no test. Its command then stands in for the name.
    pub is_named: bool,
    pub seen_by: TestSelection,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastTestRun {
    pub at_ms: u64,
    pub outcome: TestOutcome,
    pub passed: Option<u32>,
    pub failed: Option<u32>,
}

impl Standing {
    /// Takes in a run, and fills in its `newly_failing` and `fixed`. A run older than the last one changes nothing.
    pub fn apply(&mut self, run: &mut TestRun, at_ms: u64) {
        if self.last_run.is_some_and(|last| at_ms < last.at_ms) {
            return;
        }
        self.last_run = Some(LastTestRun { at_ms, outcome: run.outcome, passed: run.passed, failed: run.failed });
        self.follow_breakage(run, at_ms);
        run.fixed.clear();
        let mut new = failing_in(run, at_ms);
        for old in mem::take(&mut self.failing) {
            if let Some(at) = new.iter().position(|new| new.is_same_test(&old)) {
                self.failing.push(old.seen_again(new.remove(at)));
            } else if !old.is_cleared_by(run) {
                self.failing.push(old);
            } else if old.is_named {
                run.fixed.push(old.failure.name);
            }
        }
        run.newly_failing = new.iter().filter(|new| new.is_named).map(|new| new.failure.name.clone()).collect();
        self.failing.extend(new);
        self.failing.drain(..self.failing.len().saturating_sub(MOST_FAILING));
    }

    fn follow_breakage(&mut self, run: &TestRun, at_ms: u64) {
        let earlier = self.broken.extract_if(.., |suite| suite.is_run_again_by(run)).map(|suite| suite.since_ms).min();
        if run.outcome == TestOutcome::Broken {
            self.broken.extend(run.scopes.iter().filter(|scope| !scope.is_complete).map(|scope| BrokenSuite {
                since_ms: earlier.unwrap_or(at_ms),
                seen_by: scope.selection.clone(),
                may_be_mistake: run.started_by == Starter::Agent,
            }));
            self.broken.drain(..self.broken.len().saturating_sub(MOST_BROKEN));
        }
    }

    /// Whether the tests of this run already failed to build or load at that time.
    pub fn was_broken(&self, run: &TestRun, at_ms: u64) -> bool {
        self.broken.iter().any(|suite| suite.since_ms <= at_ms && suite.is_run_again_by(run))
    }

    /// Moves what seems to have come after `at_ms` to that time, for a clock that was set back.
    pub fn set_back_to(&mut self, at_ms: u64) {
        let last_run = self.last_run.as_mut().map(|last| &mut last.at_ms);
        let broken = self.broken.iter_mut().map(|suite| &mut suite.since_ms);
        for time in self.failing.iter_mut().map(|test| &mut test.since_ms).chain(broken).chain(last_run) {
            *time = at_ms.min(*time);
        }
    }

    /// `None` before the first run.
    pub fn outcome(&self) -> Option<TestOutcome> {
        Some(match self.last_run?.outcome {
            TestOutcome::Passed if !self.failing.is_empty() => TestOutcome::Failed,
            TestOutcome::Passed if !self.broken.is_empty() => TestOutcome::Broken,
            last => last,
        })
    }
}

impl BrokenSuite {
    fn is_run_again_by(&self, run: &TestRun) -> bool {
        run.scopes.iter().map(|scope| &scope.selection).any(|now| {
            are_related(&now.folder, &self.seen_by.folder)
                && (self.may_be_mistake || is_same_runner(now, &self.seen_by))
        })
    }
}

fn failing_in(run: &TestRun, since_ms: u64) -> Vec<FailingTest> {
    let entry = |failure: TestFailure, is_named| {
        let mut selections = run.scopes.iter().map(|scope| &scope.selection);
        let seen_by = selections.find(|selection| selection.runner == failure.runner).cloned().unwrap_or_default();
        FailingTest { failure, since_ms, is_named, seen_by }
    };
    if run.outcome == TestOutcome::Failed && run.failures.is_empty() {
        let red = run.scopes.iter().find(|scope| !scope.is_complete);
        let runner = red.and_then(|scope| scope.selection.runner.clone());
        let (name, message) = (run.command.clone(), run.output_tail.clone());
        return vec![entry(TestFailure { name, message, runner, ..TestFailure::default() }, false)];
    }
    run.failures.iter().map(|failure| entry(failure.clone(), true)).collect()
}

impl FailingTest {
    fn is_same_test(&self, other: &Self) -> bool {
        let (this, that) = (&self.failure, &other.failure);
        (this.name == that.name || *this.name == *leaf(&that.name) || *leaf(&this.name) == *that.name)
            && are_related(&self.seen_by.folder, &other.seen_by.folder)
            && (this.file.is_some() && this.file == that.file
                || this.runner == that.runner
                    && match (&this.group, &that.group) {
                        (Some(this), Some(that)) => this == that,
                        _ => this.file.is_none() || that.file.is_none(),
                    })
    }

    /// Cut output may name the test and no more: what was known stays.
    fn seen_again(self, mut new: Self) -> Self {
        if new.failure.file.is_none() {
            (new.failure.file, new.failure.line) = (self.failure.file, self.failure.line);
        }
        if new.failure.name.len() < self.failure.name.len() {
            new.failure.name = self.failure.name;
        }
        new.failure.group = new.failure.group.or(self.failure.group);
        Self { since_ms: self.since_ms, ..new }
    }

    fn is_cleared_by(&self, run: &TestRun) -> bool {
        // The same tests failing again, now with names, take the place of a failure that had none.
        let is_now_named = |selection: &TestSelection| {
            let same = TestSelection { size: selection.size, runner: selection.runner.clone(), ..self.seen_by.clone() };
            !self.is_named && !run.failures.is_empty() && *selection == same && run.runner == self.failure.runner
        };
        run.scopes.iter().any(|scope| clears(scope, &self.failure, &self.seen_by) || is_now_named(&scope.selection))
    }
}
