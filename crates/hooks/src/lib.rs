//! Claude Code's settings files: install, list, switch, edit, doctor, dry run.
//!
//! Everything starts from [`Files`]. A method that would write gives a [`Plan`], which changes nothing until it is
//! applied.

mod events;
mod files;
mod git;
mod install;
mod json;
mod memory;
mod pause;
mod schema;
mod slots;
mod switch;
mod write;

pub use events::{EVENTS, Event, Subject};
pub use files::{Files, Source};
pub use install::{Connection, ConnectionState, installed_config_dir};
pub use pause::Pause;
pub use switch::{Decider, GlobalSwitch, Switch};
pub use write::{FileChange, Outdated, Plan, UndoToken};
