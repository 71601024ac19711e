//! The simple commands of a line.

use std::path::{Path, PathBuf};

use crate::places::tidy;

pub struct Step {
    pub words: Vec<String>,
    pub folder: PathBuf,
    pub is_redirected: bool,
    /// What joins it to the next.
    pub link: Link,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Pipe,
    And,
    Background,
    Other,
}

pub fn read(command: &str, cwd: &Path) -> Vec<Step> {
    let mut folder = cwd.to_path_buf();
    let words = shlex::split(&command.replace(['\n', ';'], " ; ")).unwrap_or_default();
    let is_link = |word: &String| ["|", "&&", "||", ";", "&"].contains(&word.as_str());
    let step = |part: &[String]| {
        let link = match part.last().map(String::as_str) {
            Some("|") => Link::Pipe,
            Some("&&") => Link::And,
            Some("&") => Link::Background,
            _ => Link::Other,
        };
        let words: Vec<_> = part.iter().take_while(|word| !is_link(word) && !word.contains('>')).cloned().collect();
        if let [cd, to] = &words[..]
            && cd == "cd"
            && (folder.join(to).is_dir() || !folder.ends_with(to))
        {
            folder = tidy(&folder.join(to));
        }
        Step { words, folder: folder.clone(), is_redirected: part.iter().any(|word| word.starts_with('>')), link }
    };
    words.split_inclusive(is_link).map(step).collect()
}
