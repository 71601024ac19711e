//! A tool call and rules in, a verdict out.

mod built_in;
pub mod grants;

use std::path::Path;

pub use built_in::{BUILT_IN, BuiltIn};
use claude::{Action, ToolCall};
use config::guard::Mode;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub dirs: &'a config::Dirs,
    pub claude: &'a claude::Home,
    pub project: &'a config::Project,
    pub cwd: &'a Path,
    pub settings: &'a config::guard::Guard,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, ts_rs::TS)]
#[ts(rename = "GuardVerdict")]
pub struct Verdict {
    pub rule: String,
    /// Never `Off`.
    pub mode: Mode,
    /// For Claude: what is wrong, and the safe way to do the same thing.
    pub reason: String,
}

/// The strictest rule that the call breaks.
pub fn judge(call: &ToolCall, cx: &Context) -> Option<Verdict> {
    let action = call.action();
    let path = match action {
        Action::Read { path } | Action::Search { path: Some(path), shows_content: true, .. } => path,
        _ => action.written_path()?,
    };
    let (file, writes) = (cx.cwd.join(path), action.written_path().is_some());
    let name = file.file_name()?.to_string_lossy();
    let (rule, advice) = if secrets::is_secret_file(&file) {
        (built_in::SECRET_FILES, "holds secrets. Use its example file, or ask the user.")
    } else if writes && file.iter().any(|part| part == ".git") {
        (built_in::GIT_INTERNALS, "belongs to git. Use a git command.")
    } else if writes && ["package-lock.json", "yarn.lock", "Cargo.lock"].contains(&&*name) {
        (built_in::LOCKFILES, "is generated. Change the manifest and run the package manager.")
    } else {
        return None;
    };
    let (mode, _) = cx.settings.mode_of(rule.name, rule.mode);
    let mode = if cx.settings.watch_only.is_some() { mode.min(Mode::Watch) } else { mode };
    (mode != Mode::Off).then(|| Verdict { rule: rule.name.to_owned(), mode, reason: format!("{name} {advice}") })
}
