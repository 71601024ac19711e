use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TestRun {
    pub command: Text,
    /// `None` for a runner that we do not know.
    pub runner: Option<String>,
    pub started_by: Starter,
    pub outcome: TestOutcome,
    pub failures: Vec<TestFailure>,
    /// The runner's own counts, where they were visible.
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: Option<u32>,
    pub duration_ms: Option<u64>,
    /// The end of the output, for a run that is broken or whose failures have no names.
    pub output_tail: Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    #[default]
    Agent,
    /// One of the person's own hooks.
    Hook,
    /// Our built-in check.
    Check,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TestOutcome {
    Passed,
    Failed,
    /// The tests did not build or load.
    #[default]
    Broken,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TestFailure {
    pub name: Text,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub message: Text,
}
