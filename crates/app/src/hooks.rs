//! Listing, switching, editing, trying and diagnosing the person's hooks.

use crate::api::commands;

commands! {}
