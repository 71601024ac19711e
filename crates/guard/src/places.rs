//! Where a path lies: in the project, the home folder or a temp folder.

use std::{cell::OnceCell, path::Path};

use shell::path;

use crate::{Context, disk, words::has_listed_part};

const SHOWN_CHARS: usize = 200;
const TEMP_FOLDERS: &str = "/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm \
    C:/Windows/Temp C:/Temp C:/tmp";
/// Folders that tools fill, and can fill again.
const DEPENDENCIES: &str = "node_modules site-packages .venv venv .terraform bower_components";
const BUILD_OUTPUT: &str = "dist build out target coverage vendor third_party _deps tmp .tmp .cache .next .build Pods";

pub struct Places<'a> {
    cx: &'a Context<'a>,
    pub home: String,
    checkout: String,
    /// The call may have reached a path through `..`.
    may_climb: bool,
    checkouts: OnceCell<Vec<String>>,
    real_home: OnceCell<String>,
    temp_folders: OnceCell<Vec<String>>,
}

/// Whether a system tells `README` from `readme`. Those of macOS and Windows, as installed, do not.
pub fn ignores_case(path: &str) -> bool {
    cfg!(any(target_os = "macos", windows)) || path::is_windows(path)
}

/// The part of `path` inside `folder`: empty for the folder itself.
pub fn inside<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let folder = folder.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(folder.len())?;
    let is_same = start == folder || (ignores_case(path) && start.eq_ignore_ascii_case(folder));
    match rest {
        _ if !is_same => None,
        "" => Some(""),
        _ => rest.strip_prefix('/'),
    }
}

impl<'a> Places<'a> {
    pub fn new(cx: &'a Context<'a>, may_climb: bool) -> Self {
        Self {
            cx,
            home: path::from_native(&cx.dirs.home),
            checkout: path::from_native(&cx.project.checkout),
            may_climb,
            checkouts: OnceCell::new(),
            real_home: OnceCell::new(),
            temp_folders: OnceCell::new(),
        }
    }

    /// With symlinks followed.
    pub fn resolve(&self, typed: &str, follows_last: bool) -> String {
        disk::resolve(typed, follows_last, &self.checkout)
    }

    pub fn real_home(&self) -> &str {
        self.real_home.get_or_init(|| self.resolve(&self.home, true))
    }

    /// The main checkout and every worktree.
    pub fn checkouts(&self) -> &[String] {
        self.checkouts.get_or_init(|| {
            let all = self.cx.project.checkouts();
            all.iter().map(|checkout| path::from_native(checkout)).chain([self.checkout.clone()]).collect()
        })
    }

    /// The path from the top of the worktree that holds it.
    pub fn in_project<'p>(&self, path: &'p str) -> Option<&'p str> {
        self.checkouts().iter().filter_map(|checkout| inside(path, checkout)).min_by_key(|rest| rest.len())
    }

    /// Installed by a package manager. What lies above the project does not count.
    pub fn is_dependency(&self, path: &str) -> bool {
        let is_inside_one = |path: &str| has_listed_part(path, DEPENDENCIES);
        is_inside_one(path) && self.in_project(path).is_none_or(is_inside_one)
    }

    /// Made by a build or a package manager, inside the project.
    pub fn is_generated(&self, path: &str) -> bool {
        self.in_project(path)
            .is_some_and(|rest| has_listed_part(rest, DEPENDENCIES) || has_listed_part(rest, BUILD_OUTPUT))
    }

    /// The innermost temp folder that holds the path, or is it.
    pub fn temp_folder_of(&self, path: &str) -> Option<&str> {
        let folders = self.temp_folders.get_or_init(|| {
            let own = self.resolve(&path::from_native(&std::env::temp_dir()), true);
            let own = Some(own).filter(|own| own != "/" && own != self.real_home());
            let listed = TEMP_FOLDERS.split_ascii_whitespace().map(str::to_owned);
            listed.chain(own).chain([format!("{}/AppData/Local/Temp", self.real_home())]).collect()
        });
        folders
            .iter()
            .filter(|folder| inside(path, folder).is_some())
            .max_by_key(|folder| folder.len())
            .map(String::as_str)
    }

    /// The folders at the top of a temp folder that hold the project or the home folder, and so are not scratch space.
    pub fn kept_in<'s>(&'s self, temp: &str) -> impl Iterator<Item = &'s str> {
        let kept = self.checkouts().iter().map(String::as_str).chain([self.real_home()]);
        kept.filter_map(move |kept| inside(kept, temp)?.split('/').next())
    }

    /// Whether it is scratch space inside a temp folder.
    pub fn is_temp(&self, path: &str) -> bool {
        let Some(temp) = self.temp_folder_of(path) else { return false };
        let top = inside(path, temp).and_then(|rest| rest.split('/').next()).unwrap_or_default();
        // Where the project sits directly in the temp folder, so may its neighbours.
        let is_neighbour = inside(path::parent(&self.checkout), temp) == Some("")
            && (self.may_climb || Path::new(temp).join(top).join(".git").exists());
        !top.is_empty() && !is_neighbour && self.kept_in(temp).all(|kept| !kept.is_empty() && kept != top)
    }

    /// Short, and safe to put in a reason.
    pub fn show(&self, path: &str) -> String {
        let shown = match (inside(path, &self.checkout), inside(path, &self.home)) {
            (Some(rest), _) if !rest.is_empty() => rest.to_owned(),
            (_, Some(rest)) => format!("~/{rest}"),
            _ => path.to_owned(),
        };
        shell::display(&secrets::mask(&shown)).chars().take(SHOWN_CHARS).collect()
    }
}
