//! Calls that could not be worked out. They are questioned only if they hold a word that some rule cares about.

use claude::Action;
use shell::path;

use super::{repository::lockfile_command, secret_files::has_secret_name, system::is_disk};
use crate::{
    case::{Case, Hit},
    places::is_among,
};

const RISKY_WORDS: &str = "rm rimraf rmdir rd del remove-item -delete dd mkfs wipefs shred diskutil format-volume \
    curl wget irm iwr iex tenterhook";
const RISKY_GIT_WORDS: &str = "push commit reset clean checkout restore switch stash";
const RISKY_FOLDERS: &str = ".git .claude .ssh .aws tenterhook";

pub fn hits(case: &Case) -> Vec<Hit> {
    let reason = match (case.analysis.gap, &case.action) {
        (Some(gap), Action::Shell { command, .. }) if is_risky(command, case) => format!(
            "This command looks risky and could not be checked, because {gap}. Fix its quoting, or split it into \
             simpler commands."
        ),
        _ if case.is_incomplete.get() => "This touches too much to be checked. Do it in smaller parts.".to_owned(),
        _ => return Vec::new(),
    };
    vec![Hit { reason, path: None, command: None }]
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._-/\\".contains(c)).filter(|word| word.len() > 1)
}

fn is_risky(command: &str, case: &Case) -> bool {
    let own_rules = case.cx.settings.rules.iter().map(|(rule, _)| rule);
    let programs = own_rules.clone().flat_map(|rule| &rule.commands).filter_map(|command| words(command).next());
    let paths = own_rules.flat_map(|rule| &rule.paths).flat_map(|glob| words(glob.as_str()));
    let has_git = words(command).any(|word| is_among(path::file_name(word), "git git.exe"));
    let distinct: std::collections::BTreeSet<_> = words(command).collect();
    programs.chain(paths.map(|path| path.trim_matches('/'))).any(|word| !word.is_empty() && command.contains(word))
        || distinct.into_iter().any(|word| {
            let name = path::file_name(word);
            is_among(name.split('.').next().unwrap_or(name), RISKY_WORDS)
                || (has_git && is_among(word, RISKY_GIT_WORDS))
                || word.split(['/', '\\']).any(|part| is_among(part, RISKY_FOLDERS))
                || lockfile_command(name).is_some()
                || is_disk(word)
                || has_secret_name(word)
        })
}
