//! Reading a file as git would take it in.

use std::{
    fs::{self, File},
    io::Read,
};

use crate::limits::{Budget, Limit, MAX_FILE_BYTES};

/// As for git, a file is binary if it has a zero byte this early.
const SNIFFED_BYTES: u64 = 8_000;

pub enum Contents {
    Text(String),
    TooLarge,
    /// Binary, missing, or a symlink, of which git stores only where it points.
    Other,
}

impl Contents {
    pub fn of(file: &str) -> Self {
        read(file).unwrap_or(Self::Other)
    }

    /// For a file that nothing else will look at.
    pub fn into_text(self, budget: &Budget) -> String {
        budget.require(!matches!(self, Self::TooLarge), Limit::FileSize);
        if let Self::Text(text) = self { text } else { String::new() }
    }
}

fn read(file: &str) -> Option<Contents> {
    let size = fs::symlink_metadata(file).ok().filter(fs::Metadata::is_file)?.len();
    let (mut file, mut bytes) = (File::open(file).ok()?, vec![0; size.min(SNIFFED_BYTES) as usize]);
    file.read_exact(&mut bytes).ok()?;
    if bytes.contains(&0) {
        return None;
    } else if size > MAX_FILE_BYTES {
        return Some(Contents::TooLarge);
    } else if size > SNIFFED_BYTES {
        file.take(size).read_to_end(&mut bytes).ok()?;
    }
    Some(Contents::Text(String::from_utf8_lossy(&bytes).into_owned()))
}
