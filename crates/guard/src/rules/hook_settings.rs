//! The agent changing what watches over it.

use shell::{Command, Effect, Options, path};

use crate::{
    case::{Case, Hit},
    places::inside,
    wildcard,
    words::is_listed,
};

const SETTINGS_FILES: [&str; 3] = ["settings.json", "settings.local.json", "tenterhook.toml"];
const LOOSENING: &str = "This would loosen the user's hooks or guard, or erase their record. Tell them what you need \
    and why, and let them run it.";

pub fn hits(case: &Case) -> Vec<Hit> {
    let mut hits = case.file_hits(|effect, file, path| {
        let is_touched = effect.changes_file() || matches!(effect, Effect::Restrict { .. });
        let is_removed = matches!(effect, Effect::Delete { .. });
        let is_protected = is_touched
            && (is_configured(case, path, is_removed) || (is_in_dot_claude(path) && !case.places.is_temp(&file.real)));
        is_protected.then(|| {
            format!(
                "{} decides which hooks and rules watch over you, so the user must agree to a change. Show them the \
                 change and why it is needed.",
                case.places.show(path)
            )
        })
    });
    hits.extend(case.command_hits(|command| loosens(command).then(|| LOOSENING.to_owned())));
    hits
}

/// Given the part of a path inside a folder of Claude Code's settings.
fn is_about_hooks(rest: &str) -> bool {
    rest.is_empty()
        || inside(rest, "hooks").is_some()
        || (rest.starts_with("plugins/") && rest.contains("/hooks/"))
        || SETTINGS_FILES.iter().any(|file| wildcard::matches(rest.trim_start_matches("**/"), file))
}

fn is_in_dot_claude(path: &str) -> bool {
    let path = path.to_ascii_lowercase() + "/";
    path.rsplit_once("/.claude/").is_some_and(|(_, rest)| is_about_hooks(rest.trim_end_matches('/')))
}

fn is_configured(case: &Case, path: &str, is_removed: bool) -> bool {
    let (dirs, claude) = (case.cx.dirs, case.cx.claude);
    let mut ours = [&dirs.config, &dirs.data, &claude.managed_dir].into_iter().map(|folder| path::from_native(folder));
    // Settings are often links into a repository of dotfiles.
    let is_linked = |link: std::path::PathBuf| {
        link.ends_with(path::file_name(path)) && case.places.resolve(&path::from_native(&link), true) == path
    };
    ours.any(|folder| inside(path, &folder).is_some() || (is_removed && inside(&folder, path).is_some()))
        || inside(path, &path::from_native(&claude.dir)).is_some_and(is_about_hooks)
        || is_linked(claude.dir.join(SETTINGS_FILES[0]))
        || is_linked(dirs.config_file())
}

/// Subcommands that are not known to be harmless count, so that a new one is safe from the start.
fn loosens(command: &Command) -> bool {
    if command.program() != "tenterhook" {
        return false;
    }
    let options = Options::parse(&command.argv[1..], "--project");
    let is_harmless = match options.operands.as_slice() {
        []
        | ["hooks" | "rules"]
        | ["hooks", "list" | "events" | "on" | "help", ..]
        | ["rules", "list" | "add" | "replay" | "help", ..] => true,
        ["rules", "mode", _, "deny"] | ["rules", "watch-only", "off"] => true,
        ["enable", ..] => !options.has("--command --clear-reminders --rounds --timeout --when"),
        [name, ..] => {
            is_listed(name, "status log show check checks todos tests sessions doctor import install unmute help")
        }
    };
    !is_harmless && !options.has("--dry-run --help -h")
}
