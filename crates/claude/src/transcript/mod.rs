//! The client's log of a session. It is an internal format, so rows that we do not understand are passed over.

mod hook_rows;
mod rows;

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    mem,
    path::{Path, PathBuf},
};

use journal::{Answerer, Event, HookRun, Millis, Origin, Starter, Text};
use serde::{Deserialize, Serialize};

use self::rows::Rows;
use crate::{Home, ShellResult};

const MAX_ROW_BYTES: u64 = 16 * 1024 * 1024;
const IDENTITY_BYTES: u64 = 256;

/// What a row tells.
#[derive(Debug)]
pub enum Fact {
    /// A block or a hook's run. Reading the row again gives the same key.
    Event(Box<Event>),
    /// A call went ahead after someone was asked.
    Approved {
        call_id: String,
        by: Answerer,
    },
    Command(Box<Command>),
    Turn {
        at: Millis,
        progress: Progress,
    },
}

/// A command ended, which may have been a test run.
#[derive(Debug)]
pub struct Command {
    /// The key for that test run.
    pub test_key: String,
    pub at: Millis,
    pub origin: Origin,
    pub line: String,
    pub result: ShellResult,
    pub started_by: Starter,
    /// For a hook, its run and the key for that: whether it failed or its tests did is not known yet.
    pub hook_run: Option<(String, HookRun)>,
}

/// How the main agent's turn is going.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The agent's last words so far.
    Said {
        message: Text,
        is_final: bool,
    },
    /// Every Stop hook has had its say.
    StopHooksRan {
        sent_back: bool,
    },
    /// The turn is over for good. Only the interactive client says so.
    Over {
        duration_ms: Option<u64>,
    },
    Interrupted,
    ApiError {
        code: Text,
        message: Text,
    },
}

/// Where to go on reading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// Of the file's first bytes: it tells a replaced file from a grown one.
    identity: String,
    /// At the oldest call that has no result yet, since its result means nothing without it.
    offset: u64,
}

/// Follows one file.
pub struct Reader {
    path: PathBuf,
    identity: String,
    offset: u64,
    rows: Rows,
    /// It has not seen the rows before its bookmark.
    is_new: bool,
}

impl Reader {
    /// `wants_command` says which commands' output is worth keeping.
    pub fn new(path: &Path, bookmark: Bookmark, wants_command: fn(&str) -> bool) -> Self {
        Self {
            path: path.to_owned(),
            identity: bookmark.identity,
            offset: bookmark.offset,
            rows: Rows::new(path, wants_command),
            is_new: true,
        }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { identity: self.identity.clone(), offset: self.rows.oldest_open_call().unwrap_or(self.offset) }
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Reads whole rows for about `budget` bytes, and says whether it got to the end.
    pub fn read(&mut self, budget: u64, facts: &mut Vec<Fact>) -> io::Result<bool> {
        let len = self.path.metadata()?.len();
        if len == self.offset {
            return Ok(true);
        }
        let mut file = File::open(&self.path)?;
        let mut start = Vec::new();
        (&mut file).take(IDENTITY_BYTES).read_to_end(&mut start)?;
        let identity = config::digest(&[&start]);
        if identity != self.identity || len < self.offset {
            (self.identity, self.offset) = (identity, 0);
            self.rows = Rows::new(&self.path, self.rows.wants_command);
        }
        if mem::take(&mut self.is_new) {
            file.rewind()?;
            let earlier = BufReader::new((&file).take(self.offset.min(MAX_ROW_BYTES)));
            self.rows.recall_start(earlier.split(b'\n').map_while(Result::ok));
        }
        file.seek(SeekFrom::Start(self.offset))?;
        let (mut lines, mut line) = (BufReader::with_capacity(256 * 1024, file), Vec::new());
        let stop_at = self.offset.saturating_add(budget);
        while self.offset < stop_at {
            line.clear();
            let len = (&mut lines).take(MAX_ROW_BYTES).read_until(b'\n', &mut line)? as u64;
            // A row is left for later while it is being written, and passed over if it is too long.
            if line.last() == Some(&b'\n') {
                self.rows.take_in(&line, self.offset, facts);
            } else if len < MAX_ROW_BYTES {
                return Ok(true);
            }
            self.offset += len;
        }
        Ok(false)
    }
}

/// The folder that holds the transcripts of a session's subagents.
pub fn subagents_dir(transcript: &Path) -> PathBuf {
    transcript.with_extension("").join("subagents")
}

/// A session's own transcript, then those of its subagents.
pub fn with_subagents(transcript: &Path) -> Vec<PathBuf> {
    std::iter::once(transcript.to_owned()).chain(transcripts_in(&subagents_dir(transcript))).collect()
}

fn transcripts_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|path| path.extension().is_some_and(|end| end == "jsonl"))
}

impl Home {
    pub fn all_transcripts(&self) -> Vec<PathBuf> {
        let folders = fs::read_dir(self.transcripts_dir()).into_iter().flatten().flatten();
        folders.flat_map(|folder| transcripts_in(&folder.path())).flat_map(|main| with_subagents(&main)).collect()
    }
}
