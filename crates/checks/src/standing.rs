//! The one record of what fails now in a worktree.

use std::path::Path;

use anyhow::Result;
use config::Dirs;
use journal::TestRun;
use state::Fact;
use test_output::Standing;

fn fact(dirs: &Dirs, checkout: &Path) -> Fact<Standing> {
    Fact::keyed(dirs, "standing", &checkout.to_string_lossy())
}

pub fn of(dirs: &Dirs, checkout: &Path) -> Standing {
    fact(dirs, checkout).read()
}

/// Takes in a run, and fills in what it newly broke and what it fixed.
pub fn record(dirs: &Dirs, checkout: &Path, run: &mut TestRun, at_ms: u64) -> Result<()> {
    fact(dirs, checkout).update(|standing| {
        // Or else every run would seem older than the last, until the clock had caught up.
        if standing.last_run.is_some_and(|last| last.at_ms > crate::now_ms()) {
            standing.set_back_to(at_ms);
        }
        standing.apply(run, at_ms);
    })
}

pub fn forget(dirs: &Dirs, checkout: &Path) -> Result<()> {
    fact(dirs, checkout).update(|standing| *standing = Standing::default())
}
