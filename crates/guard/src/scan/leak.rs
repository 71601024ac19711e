//! A secret, and where it is. The secret itself is never kept.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leak {
    /// From the top of the work tree.
    pub file: String,
    /// Unknown for text that has yet to be put in the file.
    pub line: Option<usize>,
    pub kind: &'static str,
    pub commit: Option<String>,
}

impl Leak {
    /// `others` were found besides.
    pub fn reason(&self, others: usize) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let others = if others > 0 { format!(", and {others} more") } else { String::new() };
        let found = format!("a secret: {}{line} ({}){others}", secrets::mask(&self.file), self.kind);
        match &self.commit {
            None => format!(
                "This commit would carry {found}. Move it to an ignored file such as .env and read it from the \
                 environment, or leave the file out of the commit."
            ),
            Some(commit) => format!(
                "This push would carry {found}, added in commit {commit}. A later commit does not remove it: take it \
                 out of that one, with `git commit --amend` or a rebase, and then push in a command of its own."
            ),
        }
    }
}

/// The secrets in a text, each with the index of its line.
pub fn find(text: &str) -> impl Iterator<Item = (usize, secrets::Found)> {
    let (mut counted, mut line) = (0, 0);
    secrets::find(text).map(move |found| {
        line += text[counted..found.range.start].matches('\n').count();
        counted = found.range.start;
        (line, found)
    })
}

pub fn in_text(file: &str, text: &str) -> Vec<Leak> {
    find(text)
        .map(|(index, found)| Leak { file: file.to_owned(), line: Some(index + 1), kind: found.kind, commit: None })
        .collect()
}
