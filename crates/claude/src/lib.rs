//! What Claude Code sends, expects and writes: payloads, replies, transcripts, status files.
//! Unknown events and fields are accepted.

mod home;
mod tool;

pub use home::Home;
pub use tool::{Action, Dialect, Replacement, ToolCall};

/// How events name this agent.
pub const AGENT: &str = "claude-code";
