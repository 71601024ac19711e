//! What fails now, and recent test runs.

use crate::api::commands;

commands! {}
