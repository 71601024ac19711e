//! Which files a git command is about.

use shell::path;

use crate::{places::inside, wildcard::matches_across_slashes};

/// Pathspecs, from the top of the work tree.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selection {
    pub included: Vec<String>,
    excluded: Vec<String>,
}

impl Selection {
    pub fn new(pathspecs: &[String], folder: &str, top: &str) -> Self {
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for pathspec in pathspecs {
            let exclusion = [":!", ":^", ":(exclude)"].iter().find_map(|magic| pathspec.strip_prefix(magic));
            let pathspec = exclusion.unwrap_or(pathspec).replace([shell::UNKNOWN, shell::UNSET], "*");
            let path = match pathspec.strip_prefix(":/") {
                Some(from_top) => path::join(top, from_top),
                None => path::join(folder, &pathspec),
            };
            // What cannot be placed may be anything.
            let path =
                inside(&path::normalize(&path), top).filter(|path| !path.is_empty()).unwrap_or("*").replace("**/", "");
            if exclusion.is_some() { excluded.push(path) } else { included.push(path) }
        }
        Self { included, excluded }
    }

    pub fn has(&self, file: &str) -> bool {
        let matches = |pathspec: &String| inside(file, pathspec).is_some() || matches_across_slashes(pathspec, file);
        (self.included.is_empty() || self.included.iter().any(matches)) && !self.excluded.iter().any(matches)
    }
}
