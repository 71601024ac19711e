//! The `[checks]` table.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Source;

/// The table as one file has it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChecksLayer {}

impl ChecksLayer {
    pub(crate) fn needs_trust(&self) -> bool {
        false
    }
}

/// The checks' settings in force.
#[derive(Clone, Debug, Default)]
pub struct Checks {}

impl Checks {
    pub(crate) fn apply(&mut self, _layer: ChecksLayer, _source: Source) {}
}
