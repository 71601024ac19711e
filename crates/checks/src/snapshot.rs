//! Which files changed between two moments, by any route.
//!
//! In git a snapshot is the commit and a stamp of each file that differs from it, so its size does not grow with the
//! repository. Elsewhere it is a stamp of every file.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    time::{Instant, UNIX_EPOCH},
};

use anyhow::{Result, ensure};
use config::Project;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{edited::read_source, git, walk};

const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
const MAX_FILES_OUTSIDE_GIT: usize = 100_000;
const MAX_FILES_IN_IGNORED_FOLDERS: usize = 5_000;
/// Past these limits, files are compared by size and time alone.
const MAX_READ_FILES: usize = 1_000;
const MAX_READ_BYTES: u64 = 32 * 1024 * 1024;
/// File times come from a coarser clock than ours.
const CLOCK_SLACK_NS: u64 = 20_000_000;

/// Files by their names within the checkout. `None` is a file that is not there.
type Stamps = BTreeMap<String, Option<Stamp>>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    taken_at_ns: u64,
    /// The commit of the checkout (`""`) and of each repository within it (`"libs/core/"`).
    heads: BTreeMap<String, Option<String>>,
    files: Stamps,
    /// Ignored files and git's hooks.
    hidden: Stamps,
    /// A checksum of each of the client's personal settings files, if it holds more than the person's approvals.
    local_settings: BTreeMap<String, u32>,
}

pub struct Changes {
    pub files: BTreeSet<String>,
    pub hidden: BTreeSet<String>,
}

/// The size, the time of the last change, and a checksum.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Stamp(u64, u64, Option<u32>);

impl Snapshot {
    pub fn take(project: &Project, with_hidden: bool) -> Result<Self> {
        let mut snapshot = Self::stamp_files(project, with_hidden)?;
        let seen = snapshot.files.keys().chain(snapshot.hidden.keys()).map(String::as_str);
        let names = seen.filter(|name| name.ends_with(LOCAL_SETTINGS)).chain([LOCAL_SETTINGS]);
        let checksum = |name: &str| Some((name.to_owned(), beyond_approvals(&project.checkout.join(name))?));
        snapshot.local_settings = names.filter_map(checksum).collect();
        Ok(snapshot)
    }

    fn stamp_files(project: &Project, with_hidden: bool) -> Result<Self> {
        let (checkout, deadline) = (&project.checkout, git::deadline());
        let mut snapshot = Self { taken_at_ns: crate::now_ms() * 1_000_000, ..Self::default() };
        let mut stamper = Stamper::new(checkout);
        if project.git_dir.is_none() {
            let in_time = walk::files([checkout.clone()]).take_while(|_| Instant::now() < deadline);
            let files: Vec<_> = in_time.take(MAX_FILES_OUTSIDE_GIT + 1).collect();
            ensure!(
                files.len() <= MAX_FILES_OUTSIDE_GIT && Instant::now() < deadline,
                "outside git, at most {MAX_FILES_OUTSIDE_GIT} files can be watched; start in the project's own folder"
            );
            snapshot.files = stamper.stamp_all(files);
            return Ok(snapshot);
        }
        let (mut repositories, mut ignored) = (vec![String::new()], Vec::new());
        while let Some(prefix) = repositories.pop() {
            let folder = checkout.join(&prefix);
            let status = git::status(&folder, with_hidden, deadline)?;
            for entry in status.dirty {
                let name = format!("{prefix}{}", entry.trim_end_matches('/'));
                let path = checkout.join(&name);
                if path.is_symlink() || !path.join(".git").exists() {
                    let stamp = stamper.stamp(&name);
                    snapshot.files.insert(name, stamp);
                } else if Project::containing(&path).root != project.root {
                    repositories.push(name + "/");
                }
            }
            ignored.extend(status.ignored.iter().map(|entry| folder.join(entry)));
            snapshot.heads.insert(prefix, status.head);
        }
        if with_hidden {
            let (mut folders, files): (Vec<_>, Vec<_>) = ignored.into_iter().partition(|path| path.is_dir());
            folders.retain(|folder| walk::is_worth_entering(folder));
            folders.insert(0, checkout.join(".git").join("hooks"));
            let within_folders = walk::files(folders).take(MAX_FILES_IN_IGNORED_FOLDERS);
            snapshot.hidden = Stamper::new(checkout).stamp_all(files.into_iter().chain(within_folders));
        }
        Ok(snapshot)
    }

    /// The files that differ from the last commit; outside git, none.
    pub fn uncommitted(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|_| !self.heads.is_empty())
    }

    pub fn changes_since(&self, before: &Self, checkout: &Path) -> Result<Changes> {
        let deadline = git::deadline();
        let mut newly_listed: Vec<String> = self.files.keys().cloned().collect();
        let new_repositories = self.heads.keys().filter(|prefix| !before.heads.contains_key(*prefix));
        newly_listed.extend(new_repositories.map(|prefix| prefix.trim_end_matches('/').to_owned()));
        for (prefix, old) in &before.heads {
            let folder = checkout.join(prefix);
            let head = match self.heads.get(prefix) {
                Some(head) => head.clone(),
                // A submodule is listed only while it differs from what was committed.
                None if folder.join(".git").exists() => git::status(&folder, false, deadline)?.head,
                None => {
                    newly_listed.push(format!("{prefix}.git"));
                    continue;
                }
            };
            let committed = git::differing(&folder, old.as_deref(), head.as_deref(), deadline)?;
            newly_listed.extend(committed.iter().map(|name| format!("{prefix}{name}")));
        }
        // What was already dirty has been judged by its content: committing it does not change it.
        newly_listed.retain(|name| !before.files.contains_key(name) && !before.heads.contains_key(&format!("{name}/")));
        let mut files = changed(&before.files, &self.files, checkout);
        files.extend(newly_listed);

        let mut hidden = changed(&before.hidden, &self.hidden, checkout);
        // An old file can come into view, as when .gitignore changes or a long list is cut elsewhere.
        let is_recent = |stamp: Stamp| stamp.1 + CLOCK_SLACK_NS >= before.taken_at_ns;
        let unseen = self.hidden.iter().filter(|(name, _)| !before.hidden.contains_key(*name));
        hidden.extend(unseen.filter(|(_, stamp)| stamp.is_some_and(is_recent)).map(|(name, _)| name.clone()));
        let is_approval = |name: &String| {
            name.ends_with(LOCAL_SETTINGS) && self.local_settings.get(name) == before.local_settings.get(name)
        };
        files.retain(|name| !is_approval(name));
        hidden.retain(|name| !is_approval(name));
        Ok(Changes { files, hidden })
    }
}

/// The client rewrites this file whenever the person chooses "always allow".
fn beyond_approvals(file: &Path) -> Option<u32> {
    let text = read_source(file)?;
    let Ok(mut settings) = serde_json::from_str::<Map<String, Value>>(text.trim_start_matches('\u{feff}')) else {
        return Some(crc32fast::hash(text.as_bytes()));
    };
    if let Some(Value::Object(permissions)) = settings.get_mut("permissions") {
        let is_empty = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
        permissions.retain(|key, value| !["allow", "additionalDirectories"].contains(&&**key) && !is_empty(value));
    }
    settings.retain(|_, value| !value.as_object().is_some_and(Map::is_empty));
    let mut rest = (!settings.is_empty()).then_some(Value::Object(settings))?;
    rest.sort_all_objects();
    Some(crc32fast::hash(rest.to_string().as_bytes()))
}

/// Those of the files that were stamped `before` that are different now.
fn changed(before: &Stamps, now: &Stamps, checkout: &Path) -> BTreeSet<String> {
    let mut stamper = Stamper::new(checkout);
    let differs = |(name, old): &(&String, &Option<Stamp>)| match (
        old,
        now.get(*name).copied().unwrap_or_else(|| stamper.stamp(name)),
    ) {
        (Some(Stamp(.., Some(old))), Some(Stamp(.., Some(new)))) => *old != new,
        (Some(old), Some(new)) => (old.0, old.1) != (new.0, new.1),
        (old, new) => old.is_some() != new.is_some(),
    };
    before.iter().filter(differs).map(|(name, _)| name.clone()).collect()
}

struct Stamper<'a> {
    checkout: &'a Path,
    files_left: usize,
    bytes_left: u64,
}

impl<'a> Stamper<'a> {
    fn new(checkout: &'a Path) -> Self {
        Self { checkout, files_left: MAX_READ_FILES, bytes_left: MAX_READ_BYTES }
    }

    fn stamp_all(&mut self, files: impl IntoIterator<Item = PathBuf>) -> Stamps {
        let checkout = self.checkout;
        let names = files.into_iter().filter_map(|file| walk::name_within(checkout, &file));
        names.map(|name| (name.clone(), self.stamp(&name))).collect()
    }

    /// Follows a link, since `.env` often is one.
    fn stamp(&mut self, name: &str) -> Option<Stamp> {
        let path = self.checkout.join(name);
        let metadata = path.metadata().ok()?;
        let mut checksum = None;
        if metadata.is_file() && self.files_left > 0 && metadata.len() <= self.bytes_left / 8 {
            self.files_left -= 1;
            self.bytes_left -= metadata.len();
            checksum = fs::read(&path).ok().map(|bytes| crc32fast::hash(&bytes));
        }
        Some(Stamp(metadata.len(), changed_at_ns(&metadata), checksum))
    }
}

/// A copy or a move can keep the time of modification, but not the other time that the system has.
fn changed_at_ns(metadata: &fs::Metadata) -> u64 {
    #[cfg(unix)]
    let other = {
        use std::os::unix::fs::MetadataExt;
        Some(UNIX_EPOCH + std::time::Duration::new(metadata.ctime().unsigned_abs(), metadata.ctime_nsec() as u32))
    };
    #[cfg(not(unix))]
    let other = metadata.created().ok();
    let latest = metadata.modified().ok().max(other);
    latest.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map_or(0, |since| since.as_nanos() as u64)
}
