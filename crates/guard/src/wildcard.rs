//! The wildcards in a command's paths.

use std::{fs, path::Path};

use shell::path::has_wildcard;

use crate::places::MAX_PARTS;

/// For one call. Past this, a wildcard is judged by its spelling alone.
pub const MAX_ENTRIES: usize = 20_000;
const MAX_NAME_BYTES: usize = 255;

/// As in a shell, only a dot matches a leading dot. Case is ignored, since some systems do.
pub fn matches(pattern: &str, name: &str) -> bool {
    pattern.eq_ignore_ascii_case(name)
        || (has_wildcard(pattern)
            && pattern.len() <= MAX_NAME_BYTES
            && (pattern.starts_with('.') || !name.starts_with('.'))
            && !pattern.starts_with('!')
            && fast_glob::glob_match(pattern.to_ascii_lowercase(), name.to_ascii_lowercase()))
}

/// Whether the rest of a path takes in all that there is, or all that is hidden.
pub fn is_everything(rest: &str) -> bool {
    rest.split('/').all(|part| matches!(part, "" | "*" | "**" | "*.*" | "?*" | ".*" | ".[!.]*" | ".[^.]*" | ".??*"))
}

/// The folder before the first part with a wildcard or something unknown, and the rest.
pub fn split(path: &str) -> (&str, &str) {
    // Brackets are common in the names of real folders.
    let first = path.find(['*', '?', shell::UNKNOWN, shell::UNSET]);
    match first.map(|first| path[..first].rfind('/')) {
        None => (path, ""),
        Some(None) => ("", path),
        Some(Some(slash)) => (&path[..slash.max(1)], &path[slash + 1..]),
    }
}

/// The files that a wildcard matches now. `**` is not followed: it could take in a whole disk.
pub fn on_disk(pattern: &str, entries_left: &mut usize) -> Vec<String> {
    if pattern.contains("**") || pattern.matches('/').count() > MAX_PARTS || !Path::new(pattern).is_absolute() {
        return Vec::new();
    }
    let mut parts = pattern.split('/');
    let mut found: Vec<String> = parts.next().into_iter().map(str::to_owned).collect();
    for part in parts {
        if !has_wildcard(part) {
            found.iter_mut().for_each(|path| path.extend(["/", part]));
            found.retain(|path| found_on_disk(path));
            continue;
        }
        let mut deeper = Vec::new();
        for folder in &found {
            for entry in fs::read_dir(format!("{folder}/")).into_iter().flatten().flatten().take(*entries_left) {
                *entries_left -= 1;
                let name = entry.file_name().to_string_lossy().into_owned();
                deeper.extend(matches(part, &name).then(|| format!("{folder}/{name}")));
            }
        }
        found = deeper;
    }
    found
}

/// A dangling symlink counts.
pub fn found_on_disk(path: &str) -> bool {
    fs::symlink_metadata(path).is_ok()
}
