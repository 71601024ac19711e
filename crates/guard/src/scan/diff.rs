//! Secrets in the lines that a diff adds.

use std::{collections::BTreeSet, mem};

use super::leak::{self, Leak};

/// Plain output whatever the person's settings. The marks keep a line such as `++ x` from reading as a header.
pub const OPTIONS: &str = "--unified=0 --inter-hunk-context=0 --find-renames --no-color --no-ext-diff --no-textconv \
    --no-relative --ignore-submodules --dst-prefix=b/ --output-indicator-new=> --output-indicator-old=<";
pub const LOG_OPTIONS: &str = "--patch --root --no-show-signature --format=commit:%h";

#[derive(Default)]
struct FileDiff<'a> {
    name: &'a str,
    added: String,
    /// The number of each added line.
    numbers: Vec<usize>,
    removed: String,
}

impl FileDiff<'_> {
    fn finish(self, commit: Option<&str>, leaks: &mut Vec<Leak>) {
        // A secret on a line that was merely moved or reformatted is not carried by this change.
        let mut old: Option<BTreeSet<_>> = None;
        for (index, found) in leak::find(&self.added) {
            let old =
                old.get_or_insert_with(|| secrets::find(&self.removed).map(|old| &self.removed[old.range]).collect());
            if !old.contains(&self.added[found.range]) {
                let (line, commit) = (self.numbers.get(index).copied(), commit.map(str::to_owned));
                leaks.push(Leak { file: self.name.to_owned(), line, kind: found.kind, commit });
            }
        }
    }
}

pub fn leaks(diff: &str) -> Vec<Leak> {
    let (mut leaks, mut file, mut commit, mut number) = (Vec::new(), FileDiff::default(), None, 0);
    for line in diff.lines() {
        if let Some(added) = line.strip_prefix('>') {
            file.added.extend([added, "\n"]);
            file.numbers.push(number);
            number += 1;
        } else if let Some(removed) = line.strip_prefix('<') {
            file.removed.extend([removed, "\n"]);
        } else if let Some((_, new)) = line.strip_prefix("@@ ").and_then(|ranges| ranges.split_once('+')) {
            number = new.split([',', ' ']).next().and_then(|start| start.parse().ok()).unwrap_or(1);
        } else if let Some(name) = line.strip_prefix("+++ ") {
            mem::take(&mut file).finish(commit, &mut leaks);
            file.name = name.trim_matches(['\t', '"']).strip_prefix("b/").unwrap_or(name);
        } else if let Some(id) = line.strip_prefix("commit:") {
            mem::take(&mut file).finish(commit, &mut leaks);
            commit = Some(id);
        }
    }
    file.finish(commit, &mut leaks);
    leaks
}
