//! Recursive deletes of what cannot be made again.

use shell::{Effect, UNSET, path};

use crate::{
    case::{Case, Hit},
    places::{Places, inside},
    wildcard,
};

/// In the home folder. What is inside the shared ones may go, though not all at once.
const CACHES: &str = ".npm .pnpm-store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp .cargo/registry \
    .cargo/git .gradle/caches .m2/repository .ivy2/cache .nuget/packages .pub-cache .ccache .composer/cache go/pkg/mod \
    .local/share/pnpm/store Library/Developer/Xcode/DerivedData AppData/Local/npm-cache AppData/Local/pip/cache";
const SHARED_CACHES: &str = ".cache Library/Caches";
const NAME_IT: &str = "Name the files or folders inside the project that should go";

pub fn hits(case: &Case) -> Vec<Hit> {
    case.file_hits(|effect, file, path| {
        let Effect::Delete { recursive: true, path: typed } = effect else { return None };
        if typed.strip_prefix(UNSET).is_some_and(|rest| rest.starts_with('/') && wildcard::is_everything(rest)) {
            let reason = "The variable is not set in this command, and if it is empty this deletes everything from the \
                root folder down. Write the path out, or use `${NAME:?}`.";
            return Some(reason.to_owned());
        }
        let (what, advice) = loss(path, &case.places).filter(|_| path == file.real)?;
        Some(format!("Deleting {} would remove {what}. {advice}.", case.places.show(path)))
    })
}

/// What would be lost, and what to do instead.
fn loss(path: &str, places: &Places) -> Option<(&'static str, &'static str)> {
    let (folder, rest) = wildcard::split(path);
    if !folder.starts_with('/') && !path::is_windows(folder) {
        return None;
    }
    let is_whole = wildcard::is_everything(rest);
    let holds = |kept: &str| is_whole && inside(kept, folder).is_some();
    if holds(places.real_home()) {
        return Some(("the home folder and all that is in it", NAME_IT));
    }
    if let Some(in_project) = places.in_project(folder) {
        let is_top = in_project.is_empty();
        let last = path::file_name(path);
        let is_git =
            last.eq_ignore_ascii_case(".git") || (is_top && !rest.is_empty() && wildcard::matches(last, ".git"));
        // An agent that was started in the home folder has not been given all of it.
        let is_home_folder = inside(path::parent(folder), places.real_home()) == Some("")
            && places.in_project(places.real_home()).is_some();
        return if is_git && !places.is_generated(folder) {
            Some(("the repository's whole history", "Use git commands to undo things, or ask the user to remove it"))
        } else if is_whole && is_top {
            Some(("the whole project or worktree", "Name what should go; for a worktree, use `git worktree remove`"))
        } else {
            (is_whole && is_home_folder && !is_cache(folder, places))
                .then_some(("a folder of the home folder", NAME_IT))
        };
    }
    if places.checkouts().iter().any(|checkout| holds(checkout)) {
        return Some(("the whole project", NAME_IT));
    }
    let is_scratch = match places.temp_folder_of(folder).filter(|temp| inside(folder, temp) == Some("")) {
        Some(temp) => {
            let top = rest.split('/').next().unwrap_or_default();
            !rest.is_empty() && (top == "**" || !places.kept_in(temp).any(|kept| wildcard::matches(top, kept)))
        }
        None => places.is_temp(folder),
    };
    let advice = "Keep to the project and the temp folder, or give the user the command to run";
    (!is_scratch && !is_cache(if is_whole { folder } else { path }, places))
        .then_some(("files outside the project", advice))
}

fn is_cache(path: &str, places: &Places) -> bool {
    let Some(in_home) = inside(path, places.real_home()) else { return false };
    let within = |caches: &'static str| caches.split_ascii_whitespace().filter_map(|cache| inside(in_home, cache));
    within(CACHES).next().is_some() || within(SHARED_CACHES).any(|rest| !rest.is_empty())
}
