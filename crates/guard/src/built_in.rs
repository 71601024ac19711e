//! The rules that come with Tenterhook.

use config::guard::Mode;
use serde::Serialize;
use ts_rs::TS;

use crate::{
    case::{Case, Hit},
    rules::{deletes, hook_settings, repository, secret_files, system, unchecked},
    scan,
};

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[ts(rename = "BuiltInRule")]
pub struct BuiltIn {
    pub name: &'static str,
    /// The mode unless the settings choose another.
    pub mode: Mode,
    pub summary: &'static str,
    #[serde(skip)]
    pub(crate) hits: fn(&Case) -> Vec<Hit>,
}

macro_rules! rules {
    ($($id:ident $name:literal $mode:ident $hits:path, $summary:literal)*) => {
        $(pub const $id: BuiltIn = BuiltIn { name: $name, mode: Mode::$mode, summary: $summary, hits: $hits };)*
        pub const BUILT_IN: &[BuiltIn] = &[$($id),*];
    };
}

rules! {
    RECURSIVE_DELETE "recursive-delete" Deny deletes::hits,
        "Deleting the project, its .git, or a folder outside it"
    SECRET_FILES "secret-files" Deny secret_files::hits,
        "Reading or changing .env files, private keys and credentials"
    GIT_INTERNALS "git-internals" Deny repository::internals,
        "Editing the files in .git by hand"
    LOCKFILES "lockfiles" Deny repository::lockfiles,
        "Editing a lockfile by hand"
    DISK_DEVICES "disk-devices" Deny system::disks,
        "Writing to a disk device, or formatting one"
    STAGED_SECRETS "staged-secrets" Deny scan::hits,
        "A commit or push that would carry a key or token"
    FORCE_PUSH "force-push" Ask repository::force_push,
        "A force push without a lease"
    DISCARD_CHANGES "discard-changes" Ask repository::discards,
        "Throwing away uncommitted work with reset --hard, clean, checkout or restore"
    DROP_STASH "drop-stash" Ask repository::dropped_stashes,
        "Dropping or clearing stashes"
    PIPE_TO_SHELL "pipe-to-shell" Ask system::downloads,
        "Running a download without reading it"
    HOOK_SETTINGS "hook-settings" Ask hook_settings::hits,
        "Changing hook settings or Tenterhook's files, or loosening Tenterhook"
    // After the scan, which may leave it something to say.
    UNCHECKED "unchecked" Ask unchecked::hits,
        "A risky-looking call that is too large or too odd to check"
}
