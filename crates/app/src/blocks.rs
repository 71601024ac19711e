//! What can be done about a block.

use journal::Event;

use crate::{App, api::commands};

commands! {}

/// Finds the settings file that a blocking hook comes from.
#[derive(Default)]
pub(crate) struct Attribution {}

impl Attribution {
    pub fn name_file(&mut self, _app: &App, _event: &mut Event) {}
}
