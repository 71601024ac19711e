//! Plays a line's git commands against one repository without changing it, asking git each question once.

use std::{
    cell::OnceCell,
    collections::BTreeSet,
    fs::{self, File},
    io::Read,
};

use shell::{Change, Effect, Git, path};

use super::{
    diff::{self, Leak},
    selection::Selection,
};
use crate::{case::Case, places::inside, rules::secret_files::is_meant_to_be_shared};

/// As for git, a file is binary if it has a zero byte this early.
const SNIFFED_BYTES: u64 = 8_000;
const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;

type Earlier<'a> = &'a [(Effect, Option<usize>)];

pub struct Repository<'a> {
    pub top: String,
    case: &'a Case<'a>,
    /// Options that lend git an empty repository, where the line has yet to run `git init`.
    stand_in: Vec<String>,
    /// The secrets in the index, as the commands so far would leave it.
    staged: Option<Vec<Leak>>,
    unstaged: OnceCell<Vec<Leak>>,
    untracked: OnceCell<String>,
    pushed: BTreeSet<Vec<String>>,
}

impl<'a> Repository<'a> {
    pub fn at(top: String, exists: bool, case: &'a Case) -> Option<Self> {
        let mut stand_in = Vec::new();
        if !exists {
            let empty = case.runs_git("init").then(|| case.cx.dirs.state().join("empty.git"))?;
            config::files::create_private_dir(&empty).ok()?;
            let empty = empty.to_string_lossy();
            case.git(&empty, ["init", "--bare", "--template=", "--shared=0600"])?;
            stand_in = vec![format!("--git-dir={empty}"), "--work-tree=.".to_owned()];
        }
        let (unstaged, untracked, pushed) = Default::default();
        Some(Self { top, case, stand_in, staged: None, unstaged, untracked, pushed })
    }

    /// The secrets that this command would commit or push.
    pub fn apply(&mut self, action: &Git, folder: &str, earlier: Earlier) -> Vec<Leak> {
        let top = self.top.clone();
        let selection = |pathspecs: &[String]| Selection::new(pathspecs, folder, &top);
        match action {
            Git::Stage { pathspecs, untracked, ignored } => {
                let selection = selection(pathspecs);
                let added = self.in_work_tree(&selection, *untracked, *ignored, earlier);
                self.staged().retain(|leak| !selection.has(&leak.file));
                self.staged().extend(added);
            }
            Git::Unstage { pathspecs } => {
                let selection = selection(pathspecs);
                self.staged().retain(|leak| !selection.has(&leak.file));
            }
            Git::Commit { only } => {
                let selection = selection(only);
                return self.staged().extract_if(.., |leak| only.is_empty() || selection.has(&leak.file)).collect();
            }
            Git::Push { revisions } if self.pushed.insert(revisions.clone()) => {
                let log = |revisions: &[String]| {
                    let options = diff::LOG_OPTIONS.split(' ').chain(revisions.iter().map(String::as_str));
                    self.diff("log", options.chain(["--not", "--remotes", "--"]))
                };
                // A branch that the line has yet to make starts from here.
                return log(revisions).or_else(|| log(&["HEAD".to_owned()])).unwrap_or_default();
            }
            _ => {}
        }
        Vec::new()
    }

    fn git<'w>(&'w self, args: impl IntoIterator<Item = &'w str>) -> Option<String> {
        self.case.git(&self.top, self.stand_in.iter().map(String::as_str).chain(args))
    }

    fn diff<'w>(&'w self, subcommand: &'w str, args: impl IntoIterator<Item = &'w str>) -> Option<Vec<Leak>> {
        let options = diff::OPTIONS.split_ascii_whitespace();
        Some(diff::in_diff(&self.git([subcommand].into_iter().chain(options).chain(args))?))
    }

    fn staged(&mut self) -> &mut Vec<Leak> {
        let staged = self.staged.take().or_else(|| self.diff("diff", ["--cached"]));
        self.staged.insert(staged.unwrap_or_default())
    }

    /// What staging the selection would bring in, once the line's earlier commands have run.
    fn in_work_tree(&self, selection: &Selection, untracked: bool, ignored: bool, earlier: Earlier) -> Vec<Leak> {
        let unstaged = self.unstaged.get_or_init(|| {
            // Before the first commit, everything is compared with the empty tree.
            let from_nothing = || self.diff("diff", [self.git(["hash-object", "-t", "tree", "--stdin"])?.trim(), "--"]);
            self.diff("diff", ["HEAD", "--"]).or_else(from_nothing).unwrap_or_default()
        });
        let mut leaks: Vec<_> = unstaged.iter().filter(|leak| selection.has(&leak.file)).cloned().collect();
        if untracked {
            let list = |options: &[String]| {
                self.git(["ls-files", "-z", "--others"].into_iter().chain(options.iter().map(String::as_str)))
                    .unwrap_or_default()
            };
            let files = match ignored {
                true => &list(&[&["--".to_owned()], selection.included.as_slice()].concat()),
                false => self.untracked.get_or_init(|| list(&exclusions(earlier))),
            };
            for file in
                files.split_terminator('\0').filter(|file| selection.has(file) && self.case.time_left().is_some())
            {
                let found = diff::in_text(file, &read_if_text(&path::join(&self.top, file)).unwrap_or_default());
                let is_named_secret = selection.included.iter().any(|named| named == file)
                    && secrets::is_secret_file(file.as_ref())
                    && !is_meant_to_be_shared(file);
                if found.is_empty() && is_named_secret {
                    leaks.push(Leak { file: file.to_owned(), line: None, kind: "file of secrets", commit: None });
                }
                leaks.extend(found);
            }
        }
        for (effect, _) in earlier.iter().take_while(|_| self.case.time_left().is_some()) {
            self.foresee(effect, &mut leaks, |file| {
                let is_ignored = || self.git(["check-ignore", "--", file]).is_some();
                selection.has(file)
                    && if untracked {
                        ignored || !is_ignored()
                    } else {
                        self.case.is_tracked(&path::join(&self.top, file))
                    }
            });
        }
        leaks
    }

    /// Brings the leaks up to date with a change that the line makes to a file.
    fn foresee(&self, effect: &Effect, leaks: &mut Vec<Leak>, would_be_staged: impl Fn(&str) -> bool) {
        let (Effect::Write { path, .. } | Effect::Delete { path, .. }) = effect else { return };
        let real = self.case.places.resolve(path, false);
        let Some(file) = inside(&real, &self.top) else { return };
        if matches!(effect, Effect::Delete { .. } | Effect::Write { change: Change::Replace, .. }) {
            leaks.retain(|leak| inside(&leak.file, file).is_none() && !fast_glob::glob_match(file, &leak.file));
        }
        let Effect::Write { change, text, source, .. } = effect else { return };
        let content = text.clone().or_else(|| read_if_text(source.as_ref()?)).unwrap_or_default();
        let found = diff::in_text(file, &content);
        if !found.is_empty() && would_be_staged(file) {
            let is_whole = matches!(change, Change::Replace | Change::CreateIfMissing);
            leaks.extend(found.into_iter().map(|leak| Leak { line: leak.line.filter(|_| is_whole), ..leak }));
        }
    }
}

/// Options for what git ignores, with whatever the line has just added to a `.gitignore`.
fn exclusions(earlier: Earlier) -> Vec<String> {
    let added = earlier.iter().filter_map(|(effect, _)| match effect {
        Effect::Write { path, text, .. } if path.ends_with("/.gitignore") || path.ends_with("/info/exclude") => {
            text.as_ref()
        }
        _ => None,
    });
    let added = added.flat_map(|text| text.lines()).map(|pattern| format!("--exclude={pattern}"));
    added.chain(["--exclude-standard".to_owned()]).collect()
}

/// Of a symlink, git stores only where it points.
fn read_if_text(file: &str) -> Option<String> {
    fs::symlink_metadata(file).ok().filter(fs::Metadata::is_file)?;
    let (mut file, mut bytes) = (File::open(file).ok()?, Vec::new());
    file.by_ref().take(SNIFFED_BYTES).read_to_end(&mut bytes).ok().filter(|_| !bytes.contains(&0))?;
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
