//! The rules that come with Tenterhook.

use config::guard::Mode;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "BuiltInRule")]
pub struct BuiltIn {
    pub name: &'static str,
    /// The mode unless the settings choose another.
    pub mode: Mode,
    pub summary: &'static str,
}

macro_rules! rules {
    ($($id:ident $name:literal $mode:ident $summary:literal)*) => {
        $(pub(crate) const $id: BuiltIn = BuiltIn { name: $name, mode: Mode::$mode, summary: $summary };)*
        pub const BUILT_IN: &[BuiltIn] = &[$($id),*];
    };
}

rules! {
    SECRET_FILES "secret-files" Deny "Reading or changing .env files, private keys and credentials"
    GIT_INTERNALS "git-internals" Deny "Editing the files in .git by hand"
    LOCKFILES "lockfiles" Deny "Editing a lockfile by hand"
    RECURSIVE_DELETE "recursive-delete" Deny "Deleting the project, its .git, or a folder outside it"
    DISK_DEVICES "disk-devices" Deny "Writing to a disk device, or formatting one"
    STAGED_SECRETS "staged-secrets" Deny "A commit or push that would carry a key or token"
    FORCE_PUSH "force-push" Ask "A force push without a lease"
    DISCARD_CHANGES "discard-changes" Ask "Throwing away uncommitted work with reset --hard, clean, checkout or restore"
    DROP_STASH "drop-stash" Ask "Dropping or clearing stashes"
    PIPE_TO_SHELL "pipe-to-shell" Ask "Running a download without reading it"
    HOOK_SETTINGS "hook-settings" Ask "Changing hook settings or Tenterhook's files, or loosening Tenterhook"
    UNCHECKED "unchecked" Ask "A risky-looking call that is too large or too odd to check"
}
