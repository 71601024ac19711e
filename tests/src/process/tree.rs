//! Process trees. A process group would not do: Claude Code gives each hook a session of its own.

use std::{fs, path::Path, time::Duration};

use crate::wait;

/// Asks a process and its descendants to end, and kills those that stay.
pub fn end(root: u32) {
    let mut left = family(root);
    for kind in [libc::SIGTERM, libc::SIGKILL] {
        signal(&left, kind);
        let gone = wait::poll(Duration::from_secs(3), || {
            left.retain(|&id| living_parent(id).is_some());
            if left.is_empty() { Ok(()) } else { Err(()) }
        });
        if gone.is_ok() {
            return;
        }
    }
}

/// Ends programs installed in `folder`. The bridge may have detached itself from whoever started it.
pub fn end_installed_in(folder: &Path) {
    ids().filter(|id| fs::read_link(format!("/proc/{id}/exe")).is_ok_and(|exe| exe.starts_with(folder))).for_each(end);
}

pub fn family(root: u32) -> Vec<u32> {
    let links: Vec<_> = ids().filter_map(|id| Some((id, living_parent(id)?))).collect();
    let mut family = vec![root];
    let mut visited = 0;
    while let Some(&member) = family.get(visited) {
        family.extend(links.iter().filter(|(_, parent)| *parent == member).map(|(id, _)| id));
        visited += 1;
    }
    family
}

pub fn signal(ids: &[u32], kind: libc::c_int) {
    for id in ids {
        // SAFETY: kill touches no memory of ours.
        unsafe { libc::kill(id.cast_signed(), kind) };
    }
}

fn ids() -> impl Iterator<Item = u32> {
    fs::read_dir("/proc").into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

/// The parent of a process that has not ended.
fn living_parent(id: u32) -> Option<u32> {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    // A process shows as a zombie once its first thread has ended, while the others may still hold its locks.
    let has_threads = || fs::read_dir(format!("/proc/{id}/task")).is_ok_and(|threads| threads.count() > 1);
    fields.next().filter(|&state| state != "Z" || has_threads())?;
    fields.next()?.parse().ok()
}
