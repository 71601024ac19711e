//! The secrets in one repository as it stands. Git is asked each question at most once, and only if it must be.

use std::cell::OnceCell;

use shell::path;

use super::{
    contents::Contents,
    diff,
    leak::{self, Leak},
    selection::Selection,
    status::{self, Status},
};
use crate::{case::Case, rules::secret_files::is_meant_to_be_shared};

pub struct Repository<'a> {
    pub top: String,
    case: &'a Case<'a>,
    /// Options that lend git an empty repository, where the line has yet to run `git init`.
    stand_in: Vec<String>,
    /// Looking for untracked files is slow in a large work tree, and `commit -a` has no use for them.
    lists_untracked: bool,
    status: OnceCell<Option<Status>>,
    staged: OnceCell<Vec<Leak>>,
    changed: OnceCell<Vec<Leak>>,
}

impl<'a> Repository<'a> {
    pub fn of(project: &config::Project, lists_untracked: bool, case: &'a Case) -> Option<Self> {
        let mut stand_in = Vec::new();
        if project.git_dir.is_none() {
            let empty = case.runs_git("init").then(|| case.cx.dirs.state().join("empty.git"))?;
            config::files::create_private_dir(&empty).ok()?;
            let empty = empty.to_string_lossy();
            case.git(&empty, ["init", "--bare", "--template=", "--shared=0600"])?;
            stand_in = vec![format!("--git-dir={empty}"), "--work-tree=.".to_owned()];
        }
        let (status, staged, changed) = Default::default();
        let top = path::from_native(&project.checkout);
        Some(Self { top, case, stand_in, lists_untracked, status, staged, changed })
    }

    /// In the index, of the files that count.
    pub fn staged_leaks(&self, counts: impl Fn(&str) -> bool) -> Vec<Leak> {
        if let Some(Some(status)) = self.status.get()
            && !status.staged.iter().any(|file| counts(file))
        {
            return Vec::new();
        }
        let leaks = self.staged.get_or_init(|| self.diff("diff", ["--cached"]).unwrap_or_default());
        leaks.iter().filter(|leak| counts(&leak.file)).cloned().collect()
    }

    /// In the selected tracked files, since the last commit.
    pub fn changed_leaks(&self, selection: &Selection) -> Vec<Leak> {
        // Reading a file is quicker than starting git, and no line of a clean file can hold a secret.
        let is_clean = |file: &String| match Contents::of(&path::join(&self.top, file)) {
            Contents::Text(text) => self.case.budget.has_time() && secrets::find(&text).next().is_none(),
            // Git may yet make text of it, by a filter or from another encoding.
            Contents::TooLarge | Contents::Other => false,
        };
        if self.changed.get().is_none()
            && self
                .status()
                .is_some_and(|status| status.changed.iter().filter(|file| selection.has(file)).all(is_clean))
        {
            return Vec::new();
        }
        let leaks = self.changed.get_or_init(|| {
            // Before the first commit, everything is compared with the empty tree.
            let from_nothing = || self.diff("diff", [self.git(["hash-object", "-t", "tree", "--stdin"])?.trim(), "--"]);
            self.diff("diff", ["HEAD", "--"]).or_else(from_nothing).unwrap_or_default()
        });
        leaks.iter().filter(|leak| selection.has(&leak.file)).cloned().collect()
    }

    /// In the selected untracked files that git does not ignore, nor will once it has these further patterns.
    pub fn untracked_leaks(&self, selection: &Selection, ignores: &[&String]) -> Vec<Leak> {
        if let Some(status) = self.status().filter(|_| ignores.is_empty()) {
            return self.leaks_in(status.untracked.iter().map(String::as_str), selection);
        }
        let excluded: Vec<_> = ignores.iter().map(|pattern| format!("--exclude={pattern}")).collect();
        self.leaks_in_others("--exclude-standard", &excluded, selection)
    }

    /// In the selected untracked files, ignored or not.
    pub fn forced_leaks(&self, selection: &Selection) -> Vec<Leak> {
        self.leaks_in_others("--", &selection.included, selection)
    }

    /// In the commits that no remote has. `None` if a revision does not exist.
    pub fn unpushed_leaks(&self, revisions: &[&str]) -> Option<Vec<Leak>> {
        let options = diff::LOG_OPTIONS.split(' ').chain(revisions.iter().copied());
        self.diff("log", options.chain(["--not", "--remotes", "--"]))
    }

    pub fn is_ignored(&self, file: &str) -> bool {
        self.git(["check-ignore", "--", file]).is_some()
    }

    fn leaks_in_others(&self, option: &str, args: &[String], selection: &Selection) -> Vec<Leak> {
        let args = ["ls-files", "-z", "--others", option].into_iter().chain(args.iter().map(String::as_str));
        self.leaks_in(self.git(args).unwrap_or_default().split_terminator('\0'), selection)
    }

    fn leaks_in<'f>(&self, files: impl Iterator<Item = &'f str>, selection: &Selection) -> Vec<Leak> {
        let (budget, mut leaks) = (&self.case.budget, Vec::new());
        for file in files.filter(|file| selection.has(file)).take_while(|_| budget.has_time()) {
            let found = leak::in_text(file, &Contents::of(&path::join(&self.top, file)).into_text(budget));
            let is_named = selection.included.iter().any(|named| named == file);
            if found.is_empty() && is_named && secrets::is_secret_file(file.as_ref()) && !is_meant_to_be_shared(file) {
                leaks.push(Leak { file: file.to_owned(), line: None, kind: "file of secrets", commit: None });
            }
            leaks.extend(found);
        }
        leaks
    }

    fn status(&self) -> Option<&Status> {
        let untracked = if self.lists_untracked { "--untracked-files=all" } else { "--untracked-files=no" };
        let ask = || self.git(["status", untracked].into_iter().chain(status::OPTIONS));
        self.status.get_or_init(|| ask().as_deref().map(Status::parse)).as_ref()
    }

    fn diff<'w>(&'w self, subcommand: &'w str, args: impl IntoIterator<Item = &'w str>) -> Option<Vec<Leak>> {
        let options = diff::OPTIONS.split_ascii_whitespace();
        Some(diff::leaks(&self.git([subcommand].into_iter().chain(options).chain(args))?))
    }

    fn git<'w>(&'w self, args: impl IntoIterator<Item = &'w str>) -> Option<String> {
        self.case.git(&self.top, self.stand_in.iter().map(String::as_str).chain(args))
    }
}
