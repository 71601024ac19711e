//! Finding installed programs.

use std::{env, path::PathBuf};

use crate::{Files, files::entries};

const IN_HOME: [&str; 9] = [
    ".local/bin",
    ".claude/local",
    ".npm-global/bin",
    ".bun/bin",
    ".deno/bin",
    ".cargo/bin",
    ".volta/bin",
    "go/bin",
    "AppData/Roaming/npm",
];

impl Files {
    /// Looks on `PATH`, then where installers put programs: a desktop's `PATH` is often shorter than a terminal's.
    pub(crate) fn find_program(&self, name: &str) -> Option<PathBuf> {
        self.find_on_path(name)
            .or_else(|| which::which_in(name, Some(env::join_paths(self.usual_places()).ok()?), &self.dirs.home).ok())
    }

    fn find_on_path(&self, name: &str) -> Option<PathBuf> {
        which::which_in(name, Some(&self.search_path), &self.dirs.home).ok()
    }

    fn usual_places(&self) -> Vec<PathBuf> {
        let home = &self.dirs.home;
        let mut places = Vec::from(IN_HOME.map(|folder| home.join(folder)));
        places.extend(entries(&home.join(".nvm/versions/node")).iter().rev().map(|node| node.join("bin")));
        if cfg!(target_os = "macos") {
            places.extend(["/opt/homebrew/bin", "/usr/local/bin"].map(PathBuf::from));
        }
        places.extend(self.git_for_windows().map(|folder| folder.join("usr").join("bin")));
        places
    }

    /// The folder of Git for Windows, whose Bash runs hooks there.
    pub(crate) fn git_for_windows(&self) -> Option<PathBuf> {
        let git = cfg!(windows).then(|| self.find_on_path("git"))??;
        git.ancestors().find(|folder| folder.join("bin").join("bash.exe").is_file()).map(PathBuf::from)
    }
}
