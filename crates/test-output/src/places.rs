//! From a path as a runner printed it to a file of the checkout.

use std::{
    cell::OnceCell,
    fs,
    path::{Component, Path, PathBuf},
};

use percent_encoding::percent_decode_str;

use crate::report::Failure;

const MOST_PACKAGES: usize = 200;
const MOST_PATH_BYTES: usize = 1_024;

pub struct Places<'a> {
    folder: &'a Path,
    checkout: &'a Path,
    packages: OnceCell<Vec<PathBuf>>,
}

impl<'a> Places<'a> {
    pub fn new(folder: &'a Path, checkout: &'a Path) -> Self {
        Self { folder, checkout, packages: OnceCell::new() }
    }

    /// Relative to the checkout and with forward slashes if it lies inside, else in full.
    pub fn name(&self, path: impl AsRef<Path>) -> String {
        let path = tidy(&self.folder.join(path));
        match path.strip_prefix(self.checkout) {
            Ok(inside) => inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
            Err(_) => path.to_string_lossy().into_owned(),
        }
    }

    /// Runners print paths from their own root, which may be above or below the folder that the command ran in.
    pub fn file_of(&self, failure: &Failure, within_package: fn(&Failure, &str) -> Vec<String>) -> Option<String> {
        let printed = failure.file.as_deref().filter(|file| file.len() <= MOST_PATH_BYTES)?;
        let file = from_url(printed).unwrap_or_else(|| printed.into());
        if Path::new(&file).has_root() {
            return Some(self.name(file));
        }
        let mut guesses = within_package(failure, &file);
        guesses.push(file.clone());
        let found = guesses.iter().find_map(|guess| self.above(guess).or_else(|| self.below(guess)));
        Some(self.name(found.unwrap_or_else(|| file.into())))
    }

    fn above(&self, file: &str) -> Option<PathBuf> {
        let roots = self.folder.ancestors().take_while(|root| root.starts_with(self.checkout));
        roots.map(|root| root.join(file)).find(|path| path.is_file())
    }

    fn below(&self, file: &str) -> Option<PathBuf> {
        let packages = self.packages.get_or_init(|| {
            let children: Vec<_> = subfolders(self.folder).take(MOST_PACKAGES).collect();
            let grandchildren = children.iter().flat_map(|child| subfolders(child));
            children.iter().cloned().chain(grandchildren).take(MOST_PACKAGES).collect()
        });
        let mut found = packages.iter().map(|package| package.join(file)).filter(|path| path.is_file());
        found.next().filter(|_| found.next().is_none())
    }
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let is_source = !name.starts_with('.') && !["node_modules", "target", "build", "dist"].contains(&&*name);
        (is_source && entry.file_type().ok()?.is_dir()).then(|| entry.path())
    })
}

fn from_url(url: &str) -> Option<String> {
    let path = url.strip_prefix("file://")?;
    let has_drive = path.as_bytes().get(2) == Some(&b':');
    let path = path.strip_prefix('/').filter(|_| has_drive).unwrap_or(path);
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
}

pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(tidied.pop()),
            _ => tidied.push(part),
        }
    }
    tidied
}
