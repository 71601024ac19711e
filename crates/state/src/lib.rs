//! The few facts that must outlive one run of a program, in small locked files.

use std::{
    fs::{self, File},
    io,
    marker::PhantomData,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use config::{Dirs, files};
use serde::{Serialize, de::DeserializeOwned};

/// One value, kept as JSON. A missing or damaged file reads as the default.
pub struct Fact<T> {
    path: PathBuf,
    write: fn(&Path, &[u8]) -> io::Result<()>,
    value: PhantomData<T>,
}

impl<T: Default + Serialize + DeserializeOwned> Fact<T> {
    /// One that must survive a power cut.
    pub fn named(dirs: &Dirs, name: &str) -> Self {
        Self { path: dirs.state().join(format!("{name}.json")), write: files::write_private, value: PhantomData }
    }

    /// One of many, such as one for each session. The bridge writes these, so they do not wait for the disk.
    pub fn keyed(dirs: &Dirs, kind: &str, key: &str) -> Self {
        Self {
            path: keyed_path(dirs, kind, key).with_extension("json"),
            write: files::write_unsynced,
            value: PhantomData,
        }
    }

    /// For watching it change.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Takes no lock: the file is only ever replaced whole.
    pub fn read(&self) -> T {
        fs::read(&self.path).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    /// Reads, changes and writes the value while no other process can.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        let _lock = Lock::wait(&self.path.with_extension("lock"))?;
        let mut value = self.read();
        let before = serde_json::to_vec(&value)?;
        let result = change(&mut value);
        let after = serde_json::to_vec(&value)?;
        if after != before {
            (self.write)(&self.path, &after).with_context(|| format!("could not write {}", self.path.display()))?;
        }
        Ok(result)
    }
}

/// Keys come from outside, so they never become part of a path.
fn keyed_path(dirs: &Dirs, kind: &str, key: &str) -> PathBuf {
    dirs.keyed_state().join(format!("{kind}-{}", &config::digest(&[key.as_bytes()])[..32]))
}

/// A lock between processes. It ends when dropped, or when its holder dies.
pub struct Lock(#[expect(dead_code, reason = "held for its drop")] File);

impl Lock {
    pub fn keyed_path(dirs: &Dirs, kind: &str, key: &str) -> PathBuf {
        keyed_path(dirs, kind, key).with_extension("lock")
    }

    pub fn wait(path: &Path) -> Result<Self> {
        let file = open(path)?;
        file.lock().with_context(|| format!("could not lock {}", path.display()))?;
        Ok(Self(file))
    }

    pub fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }

    /// `None` while someone else holds it.
    pub fn attempt(path: &Path) -> Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => {
                Err(error).with_context(|| format!("could not lock {}", path.display()))
            }
        }
    }
}

fn open(path: &Path) -> Result<File> {
    files::open_private(File::options().write(true).create(true), path)
        .with_context(|| format!("could not open {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn updates_from_many_threads_all_count() {
        let home = tempfile::tempdir().unwrap();
        let dirs = Dirs::in_home(home.path());
        let count = || Fact::<u32>::keyed(&dirs, "count", "../any/key");
        std::thread::scope(|scope| (0..16).for_each(|_| drop(scope.spawn(|| count().update(|n| *n += 1).unwrap()))));
        assert_eq!(count().read(), 16);
    }
}
