//! Switching and describing the built-in checks.

use crate::api::commands;

commands! {}
