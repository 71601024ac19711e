//! What to ask the search index, so that it narrows a query's rows down quickly.

use anyhow::Result;
use journal::Kind;
use rusqlite::OptionalExtension;

use crate::{History, Query, words};

/// The search index knows runs of three characters.
const RUN: usize = 3;
const MAX_RUNS: usize = 12;
const MAX_PROBES: usize = 48;
const RARE_BELOW_ROWS: u32 = 2_000;

impl History {
    /// `None` where another index serves better.
    pub(crate) fn matching(&self, query: &Query) -> Result<Option<String>> {
        if query.turn.is_some() || query.after_id.is_some() {
            return Ok(None);
        }
        // The rows are checked for each term anyway, and reading a few beats walking the lists of the common runs.
        for term in query.terms() {
            if let Some(run) = self.rare_run_in(&term)? {
                return Ok(Some(run));
            }
        }
        let mut parts = Vec::new();
        for term in query.terms() {
            parts.extend(if term.chars().count() < RUN {
                self.runs_starting_with(&term)?
            } else {
                Some(quoted(&term))
            });
        }
        if parts.is_empty() && query.tool.is_none() && query.blocker.is_none() {
            return Ok(None);
        }
        let tags = words::tags([
            query.kind().map(Kind::name),
            query.project.as_deref(),
            query.tool.as_deref(),
            query.blocker.as_deref(),
        ]);
        parts.extend(tags.map(|tag| quoted(&tag)));
        Ok(Some(parts.join(" AND ")))
    }

    fn rare_run_in(&self, term: &str) -> Result<Option<String>> {
        let mut is_common = self.db.prepare_cached("SELECT 1 FROM search WHERE search MATCH ? LIMIT 1 OFFSET ?")?;
        // What sets a path or a name apart tends to come last.
        for run in Vec::from_iter(term.chars()).windows(RUN).rev().take(MAX_PROBES) {
            let run = quoted(&String::from_iter(run));
            if !is_common.exists((&run, RARE_BELOW_ROWS))? {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// For a term too short for the index. `None` if it is so common that reading the rows finds it sooner.
    fn runs_starting_with(&self, term: &str) -> Result<Option<String>> {
        let mut next = self.db.prepare_cached("SELECT term FROM search_terms WHERE term >= ? LIMIT 1")?;
        // No row holds the first, which keeps the list from being empty.
        let (mut runs, mut from) = (vec![quoted("NIL")], term.to_owned());
        while let Some(run) =
            next.query_row([&from], |row| row.get::<_, String>(0)).optional()?.filter(|run| run.starts_with(term))
        {
            if runs.len() > MAX_RUNS {
                return Ok(None);
            }
            runs.push(quoted(&run));
            from = run + " ";
        }
        Ok(Some(format!("({})", runs.join(" OR "))))
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
