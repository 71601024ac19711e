//! The guard's rules: listing, changing, explaining and replaying them.

use crate::api::commands;

commands! {}
