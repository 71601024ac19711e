//! The `[guard]` table.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Source;

/// The table as one file has it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GuardLayer {}

impl GuardLayer {
    pub(crate) fn needs_trust(&self) -> bool {
        false
    }
}

/// The guard's settings in force.
#[derive(Clone, Debug, Default)]
pub struct Guard {}

impl Guard {
    pub(crate) fn apply(&mut self, _layer: GuardLayer, _source: Source) {}
}
