//! Secrets that a commit or a push would carry.

mod diff;
mod repository;
mod selection;

use std::collections::BTreeMap;

use diff::Leak;
use repository::Repository;
use shell::{Effect, Git, path};

use crate::case::{Case, Hit};

pub fn hits(case: &Case) -> Vec<Hit> {
    let effects = &case.analysis.effects;
    let publishes =
        |effect: &Effect| matches!(effect, Effect::Git { action: Git::Commit { .. } | Git::Push { .. }, .. });
    let Some(last) = effects.iter().rposition(|(effect, _)| publishes(effect)).filter(|_| !case.is_past) else {
        return Vec::new();
    };
    let (mut repositories, mut hits) = (BTreeMap::new(), Vec::new());
    for (index, (effect, command)) in effects[..=last].iter().enumerate() {
        let Effect::Git { folder, action } = effect else { continue };
        let words = command.iter().flat_map(|command| &case.analysis.commands[*command].argv);
        if matches!(action, Git::Commit { .. })
            && let Some(found) = words.flat_map(|word| secrets::find(word)).next()
        {
            let reason = format!("This commit's message holds a secret ({}). Leave it out.", found.kind);
            hits.push(Hit { reason, path: None, command: *command });
        }
        let folder = if shell::is_known(folder) {
            case.places.resolve(folder, true)
        } else {
            path::from_native(&case.cx.project.checkout)
        };
        let project = config::Project::containing(folder.as_ref());
        let top = path::from_native(&project.checkout);
        let repository =
            repositories.entry(top.clone()).or_insert_with(|| Repository::at(top, project.git_dir.is_some(), case));
        let Some(repository) = repository else { continue };
        let leaks = repository.apply(action, &folder, &effects[..index]);
        let hit = |leak: &Leak| Hit {
            reason: reason(leak, leaks.len() - 1),
            path: Some(path::join(&repository.top, &leak.file)),
            command: *command,
        };
        hits.extend(leaks.iter().map(hit));
    }
    hits
}

fn reason(leak: &Leak, others: usize) -> String {
    let line = leak.line.map(|line| format!(":{line}")).unwrap_or_default();
    let others = if others > 0 { format!(", and {others} more") } else { String::new() };
    let found = format!("a secret: {}{line} ({}){others}", secrets::mask(&leak.file), leak.kind);
    match &leak.commit {
        None => format!(
            "This commit would carry {found}. Move it to an ignored file such as .env and read it from the \
             environment, or leave the file out of the commit."
        ),
        Some(commit) => format!(
            "This push would carry {found}, added in commit {commit}. A later commit does not remove it: take it out \
             of that one, with `git commit --amend` or a rebase, and then push in a command of its own."
        ),
    }
}
