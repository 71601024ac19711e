//! Erasing history, and letting routine events age out.

use std::{fs, path::Path, time::UNIX_EPOCH};

use anyhow::Result;
use config::{Project, Settings};
use history::Erasure;
use journal::{Event, Millis};
use serde::{Deserialize, Serialize};

use crate::{App, api::commands, words::DAY};

const STATE_KEPT: Millis = 30 * DAY;
const TIDIED_AT: &str = "tidied_at";

commands! {
    count_forgettable(erasure: Erasure) -> u32;
    forget(erasure: Erasure) -> u32;
}

/// What has been erased, so that reading a transcript does not bring it back. Projects are named by digest.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Forgotten(Vec<Erasure>);

fn disguised(project: &str) -> String {
    config::digest(&[project.as_bytes()])
}

impl Forgotten {
    pub const NOTE: &str = "forgotten";

    pub fn covers(&self, event: &Event) -> bool {
        let folder = Path::new(event.origin.project.as_deref().unwrap_or_default());
        // With its repository gone, a session that began in a subfolder looks like a project of its own.
        let roots = || folder.ancestors().take(if folder.is_dir() { 1 } else { usize::MAX });
        self.0
            .iter()
            .any(|erasure| roots().any(|root| erasure.covers(Some(&disguised(&root.to_string_lossy())), event.at)))
    }
}

impl App {
    pub fn count_forgettable(&self, erasure: Erasure) -> Result<u32> {
        self.catch_up()?;
        self.with_history(|history| history.count_erasure(&erasure))
    }

    /// Erases the events from the journal, the history, its search index and its free pages.
    pub fn forget(&self, erasure: Erasure) -> Result<u32> {
        self.catch_up()?;
        self.take_in(journal::Reader::emptying(&self.dirs.journal()))?;
        let projects = self.with_history(|history| history.projects())?;
        let erased = self.update(|ledger, batch| {
            ledger.attention.forget(|project, at| erasure.covers(project, at));
            ledger.followed.retain(|_, followed| !erasure.covers(followed.project.as_deref(), followed.since));
            let until = Some(erasure.until.unwrap_or(Millis::MAX).min(journal::now()));
            ledger.forgotten.0.push(Erasure { project: erasure.project.as_deref().map(disguised), until, ..erasure });
            batch.set_note(Forgotten::NOTE, &ledger.forgotten)?;
            batch.erase(&erasure)
        })?;
        for (root, _) in projects {
            for checkout in Project::recorded(Path::new(&root)).checkouts() {
                let last_run = checks::standing::of(&self.dirs, &checkout).last_run;
                if last_run.is_some_and(|run| erasure.covers(Some(&root), run.at_ms as Millis)) {
                    checks::standing::forget(&self.dirs, &checkout)?;
                }
            }
        }
        let project = erasure.project.as_deref().map(serde_json::to_string).transpose()?.unwrap_or_default();
        self.remove_keyed_state(|file, changed_at| {
            let is_of_project =
                || fs::read_to_string(file).is_ok_and(|json| json.contains(project.trim_end_matches('"')));
            erasure.covers(erasure.project.as_deref(), changed_at)
                && file.extension().is_some_and(|end| end == "json")
                && is_of_project()
        });
        self.exclusively(|history| history.scrub())?;
        Ok(erased as u32)
    }

    /// What the checks remember of sessions and checkouts. `is_chosen` gets each file and when it last changed.
    fn remove_keyed_state(&self, is_chosen: impl Fn(&Path, Millis) -> bool) {
        for file in fs::read_dir(self.dirs.keyed_state()).into_iter().flatten().flatten() {
            let changed = file
                .metadata()
                .and_then(|metadata| metadata.modified())
                .ok()
                .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            if changed.is_some_and(|changed| is_chosen(&file.path(), changed.as_millis() as Millis)) {
                let _ = fs::remove_file(file.path());
            }
        }
    }

    /// Once a day, removes routine events past their time and the state of long-gone sessions.
    /// It does a little at a time, and says whether there is more to do.
    pub fn tidy(&self) -> Result<bool> {
        let (now, settings) = (journal::now(), Settings::load(&self.dirs, None));
        let days = settings.history.routine_days.get();
        let (tidied_at, tidied_days): (Millis, u32) = self.with_history(|history| history.note(TIDIED_AT))?;
        // A broken config may hide a longer time than the default.
        if ((now - tidied_at).abs() < DAY && days == tidied_days) || !settings.problems.is_empty() {
            return Ok(false);
        }
        self.exclusively(|history| {
            if history.prune(now - Millis::from(days) * DAY)? {
                return Ok(true);
            }
            self.remove_keyed_state(|_, changed_at| now - changed_at > STATE_KEPT);
            let batch = history.batch()?;
            batch.set_note(TIDIED_AT, &(now, days))?;
            batch.commit().map(|()| false)
        })
    }
}
