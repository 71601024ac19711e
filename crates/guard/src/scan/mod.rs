//! Secrets that a commit or a push would carry.

mod contents;
mod diff;
mod edits;
mod leak;
mod rehearsal;
mod repository;
mod selection;
mod status;

use std::collections::BTreeMap;

use edits::Edit;
use rehearsal::Rehearsal;
use repository::Repository;
use shell::{Effect, Git, Untracked, path};

use crate::case::{Case, Hit};

pub fn hits(case: &Case) -> Vec<Hit> {
    let effects = &case.analysis.effects;
    let last_where = |is_wanted: fn(&Git) -> bool| {
        effects.iter().rposition(|(effect, _)| matches!(effect, Effect::Git { action, .. } if is_wanted(action)))
    };
    let last_published = last_where(|action| matches!(action, Git::Commit { .. } | Git::Push { .. }));
    let Some(last_published) = last_published.filter(|_| !case.is_past) else { return Vec::new() };
    let last_staged = last_where(|action| matches!(action, Git::Stage { .. }));
    let adds_untracked =
        last_where(|action| matches!(action, Git::Stage { untracked: Untracked::NotIgnored, .. })).is_some();

    let (mut rehearsals, mut edits, mut hits) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (index, (effect, command)) in effects[..=last_published].iter().enumerate() {
        if !case.budget.has_time() {
            break;
        }
        let Effect::Git { folder, action } = effect else {
            if Some(index) < last_staged {
                edits.extend(Edit::of(effect, case));
            }
            continue;
        };
        if matches!(action, Git::Commit { .. }) {
            hits.extend(in_message(case, *command));
        }
        let folder = if shell::is_known(folder) {
            case.places.resolve(folder, true)
        } else {
            path::from_native(&case.cx.project.checkout)
        };
        let project = config::Project::containing(folder.as_ref());
        let top = path::from_native(&project.checkout);
        let start = || Some(Rehearsal::new(Repository::of(&project, adds_untracked, case)?, case));
        let Some(rehearsal) = rehearsals.entry(top.clone()).or_insert_with(start) else { continue };
        let leaks = rehearsal.play(action, &folder, &edits);
        hits.extend(leaks.iter().map(|leak| Hit {
            reason: leak.reason(leaks.len() - 1),
            path: Some(path::join(&top, &leak.file)),
            command: *command,
        }));
    }
    hits
}

fn in_message(case: &Case, command: Option<usize>) -> Option<Hit> {
    let found = case.analysis.commands[command?].argv.iter().flat_map(|word| secrets::find(word)).next()?;
    let reason = format!("This commit's message holds a secret ({}). Leave it out.", found.kind);
    Some(Hit { reason, path: None, command })
}
