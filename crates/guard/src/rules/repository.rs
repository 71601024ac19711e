//! Git's own files, lockfiles, and the git commands that lose work.

use std::path::Path;

use claude::Action;
use shell::{Effect, Git, path};

use crate::{
    case::{Case, Hit, changes, text_of},
    wildcard::{self, found_on_disk},
};

/// Each with the command that writes it.
const LOCKFILES: &str = "package-lock.json npm install;npm-shrinkwrap.json npm install;yarn.lock yarn install;\
    pnpm-lock.yaml pnpm install;bun.lock bun install;bun.lockb bun install;deno.lock deno install;\
    Cargo.lock cargo update;poetry.lock poetry lock;uv.lock uv lock;pdm.lock pdm lock;Pipfile.lock pipenv lock;\
    pixi.lock pixi lock;conda-lock.yml conda-lock;Gemfile.lock bundle install;composer.lock composer update;\
    go.sum go mod tidy;go.work.sum go work sync;mix.lock mix deps.get;pubspec.lock dart pub get;\
    Podfile.lock pod install;Package.resolved swift package resolve;packages.lock.json dotnet restore;\
    gradle.lockfile gradle dependencies --write-locks;flake.lock nix flake lock;\
    .terraform.lock.hcl terraform providers lock;Chart.lock helm dependency update;\
    MODULE.bazel.lock bazel mod deps;renv.lock renv::snapshot()";
/// In `.git`, but for people to edit.
const EDITABLE: &str = "info/exclude info/attributes info/sparse-checkout description git-rebase-todo _MSG _EDITMSG";
/// What a crashed git leaves behind, and itself says to remove.
const LEFTOVERS: &str = ".lock gc.log gc.pid rebase-merge rebase-apply .swp .sample .DS_Store";

/// The command that writes the lockfile of this name.
pub fn lockfile_command(name: &str) -> Option<&'static str> {
    let is_wildcard = name.contains('*') && name.contains("lock");
    let mut lockfiles = LOCKFILES.split(';').filter_map(|entry| entry.split_once(' '));
    let is_named =
        |lockfile: &str| lockfile.eq_ignore_ascii_case(name) || (is_wildcard && wildcard::matches(name, lockfile));
    lockfiles.find(|(lockfile, _)| is_named(lockfile)).map(|(_, command)| command)
}

pub fn internals(case: &Case) -> Vec<Hit> {
    case.file_hits(|effect, file, path| {
        if !changes(effect) || !path.split('/').any(|part| part.eq_ignore_ascii_case(".git")) {
            return None;
        }
        let ends_with = |endings: &str| endings.split(' ').any(|ending| path.ends_with(ending));
        let is_allowed = match effect {
            // Deleting all of it is a matter for the rule on recursive deletes.
            Effect::Delete { recursive: true, .. } if path::file_name(path).eq_ignore_ascii_case(".git") => true,
            Effect::Delete { .. } => ends_with(LEFTOVERS) || case.places.is_generated(path::parent(path)) && !path.contains("/refs/"),
            _ => ends_with(EDITABLE),
        };
        (!is_allowed && !case.places.is_temp(&file.real)).then(|| {
            format!(
                "{} belongs to git, and a change by hand can damage the repository. Use the git command for it, such \
                 as `git config`, `git switch` or `git update-ref`. For a git hook, give the user the script to install.",
                case.places.show(path)
            )
        })
    })
}

pub fn lockfiles(case: &Case) -> Vec<Hit> {
    case.file_hits(|effect, file, path| {
        let Effect::Write { source, .. } = effect else { return None };
        let name = path::file_name(path);
        let command = lockfile_command(name).filter(|_| changes(effect))?;
        let has_conflict = |text: &str| text.lines().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"));
        let resolves_conflict = has_conflict(&text_of(path))
            || matches!(&case.action, Action::Edit { replacements, .. } if replacements.iter().any(|edit| has_conflict(edit.old)));
        let is_twin = |source: &String| path::file_name(source) == name && path::normalize(source) != file.path;
        let is_new_copy = source.as_ref().is_some_and(is_twin) && !found_on_disk(path);
        let is_allowed = resolves_conflict || is_new_copy || case.places.is_dependency(path) || case.places.is_temp(&file.real);
        (!is_allowed).then(|| {
            let shown = case.places.show(path);
            format!("{shown} is generated, so it is not edited by hand. Change the manifest and run `{command}`.")
        })
    })
}

fn git_hits(case: &Case, reason: impl Fn(&Git) -> Option<&'static str>) -> Vec<Hit> {
    case.effect_hits(|effect| match effect {
        Effect::Git { action, .. } => reason(action).map(str::to_owned),
        _ => None,
    })
}

pub fn force_push(case: &Case) -> Vec<Hit> {
    git_hits(case, |action| {
        (*action == Git::ForcePush).then_some(
            "A force push can overwrite other people's commits. Use `git push --force-with-lease`, which stops if \
             the branch has moved.",
        )
    })
}

pub fn dropped_stashes(case: &Case) -> Vec<Hit> {
    git_hits(case, |action| {
        (*action == Git::DropStash).then_some(
            "A dropped stash is hard to get back. Use `git stash pop`, which drops it once it has applied, or keep \
             it with `git stash branch NAME`.",
        )
    })
}

pub fn discards(case: &Case) -> Vec<Hit> {
    // Putting back a file that is named is routine.
    let is_sweeping = |path: &String| {
        path.ends_with(['/', '.']) || wildcard::is_everything(path::file_name(path)) || Path::new(path).is_dir()
    };
    git_hits(case, |action| match action {
        Git::Discard { paths } if paths.iter().any(is_sweeping) => Some(
            "This throws away uncommitted changes for good. Set them aside with `git stash push` first, or restore \
             only the files that you changed, by name.",
        ),
        Git::Clean => Some(
            "This deletes untracked files for good. List them with `git clean -n` and remove those that you made by \
             name, or set them aside with `git stash push --include-untracked`.",
        ),
        _ => None,
    })
}
