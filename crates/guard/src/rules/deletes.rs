//! Recursive deletes of what cannot be made again.

use shell::{Effect, UNSET, path};

use crate::{
    case::{Case, Hit},
    disk,
    places::{Places, inside},
    wildcard,
    words::{has_listed_part, is_listed},
};

/// In the home folder. What is inside the shared ones may go, though not all at once.
const CACHES: &str = ".npm .pnpm-store .yarn/berry/cache .bun/install/cache .node-gyp .cargo/registry .cargo/git \
    .m2/repository .nuget/packages .pub-cache .ccache go/pkg/mod .local/share/pnpm/store .gradle/daemon .gradle/wrapper \
    .gradle/.tmp .sbt/boot .cocoapods/repos .gem/specs .dartServer .terraform.d/plugin-cache .rustup/downloads \
    .rustup/tmp .conda/pkgs .electron-gyp Library/Developer/Xcode/DerivedData Library/pnpm/store \
    AppData/Local/npm-cache AppData/Local/pip/cache AppData/Local/Yarn/Cache AppData/Local/NuGet/v3-cache";
/// In any tool's own folder, as in `~/.gradle/caches`.
const CACHE_NAMES: &str = "cache caches .cache";
const SHARED_CACHES: &str = ".cache Library/Caches";
/// A repository in one of these was made by a test.
const FIXTURES: &str = "fixtures __fixtures__ testdata";
const NAME_IT: &str = "Name the files or folders inside the project that should go";

pub fn hits(case: &Case) -> Vec<Hit> {
    case.file_hits(|effect, file, path| {
        let Effect::Delete { recursive: true, path: typed } = effect else { return None };
        if typed.strip_prefix(UNSET).is_some_and(|rest| rest.starts_with('/') && wildcard::is_everything(rest)) {
            let reason = "The variable is not set in this command, and if it is empty this deletes everything from the \
                root folder down. Write the path out, or use `${NAME:?}`.";
            return Some(reason.to_owned());
        }
        let (what, advice) = if path == file.real { loss(path, case)? } else { return None };
        Some(format!("Deleting {} would remove {what}. {advice}.", case.places.show(path)))
    })
}

/// What would be lost, and what to do instead.
type Loss = (&'static str, &'static str);

fn loss(path: &str, case: &Case) -> Option<Loss> {
    let (places, (folder, rest)) = (&case.places, wildcard::split(path));
    let is_whole = wildcard::is_everything(rest);
    let holds = |kept: &str| is_whole && inside(kept, folder).is_some();
    if !folder.starts_with('/') && !path::is_windows(folder) {
        None
    } else if holds(places.real_home()) {
        Some(("the home folder and all that is in it", NAME_IT))
    } else if let Some(in_project) = places.in_project(folder) {
        loss_in_project(path, in_project, case)
    } else if places.checkouts().iter().any(|checkout| holds(checkout)) {
        Some(("the whole project", NAME_IT))
    } else if is_scratch(folder, rest, places) || is_cache(if is_whole { folder } else { path }, places) {
        None
    } else {
        Some((
            "files outside the project",
            "Keep to the project and the temp folder, or give the user the command to run",
        ))
    }
}

/// `in_project` is the part before any wildcard, from the top of the worktree.
fn loss_in_project(path: &str, in_project: &str, case: &Case) -> Option<Loss> {
    let (places, (folder, rest)) = (&case.places, wildcard::split(path));
    let (is_top, is_whole, last) = (in_project.is_empty(), wildcard::is_everything(rest), path::file_name(path));
    let is_git = last.eq_ignore_ascii_case(".git") || (is_top && !rest.is_empty() && wildcard::matches(last, ".git"));
    let is_disposable = || {
        let is_nested = rest.is_empty() && in_project.contains('/');
        let is_fresh_clone = is_nested && case.runs_git("clone") && !disk::exists(path);
        is_fresh_clone || places.is_generated(folder) || has_listed_part(in_project, FIXTURES)
    };
    // An agent that was started in the home folder has not been given all of it.
    let is_home_folder =
        inside(path::parent(folder), places.real_home()) == Some("") && places.in_project(places.real_home()).is_some();
    if is_git && !is_disposable() {
        Some(("the repository's whole history", "Use git commands to undo things, or ask the user to remove it"))
    } else if is_whole && is_top {
        Some(("the whole project or worktree", "Name what should go; for a worktree, use `git worktree remove`"))
    } else if is_whole && is_home_folder && !is_cache(folder, places) {
        Some(("a folder of the home folder", NAME_IT))
    } else {
        None
    }
}

/// Whether all that `rest` matches in the folder is scratch space.
fn is_scratch(folder: &str, rest: &str, places: &Places) -> bool {
    let Some(temp) = places.temp_folder_of(folder).filter(|temp| inside(folder, temp) == Some("")) else {
        return places.is_temp(folder);
    };
    let top = rest.split('/').next().unwrap_or_default();
    !rest.is_empty() && (top == "**" || !places.kept_in(temp).any(|kept| wildcard::matches(top, kept)))
}

fn is_cache(path: &str, places: &Places) -> bool {
    let Some(in_home) = inside(path, places.real_home()) else { return false };
    let within = |caches: &'static str| caches.split_ascii_whitespace().filter_map(|cache| inside(in_home, cache));
    let is_of_tool =
        in_home.starts_with('.') && in_home.split('/').nth(1).is_some_and(|name| is_listed(name, CACHE_NAMES));
    is_of_tool || within(CACHES).next().is_some() || within(SHARED_CACHES).any(|rest| !rest.is_empty())
}
