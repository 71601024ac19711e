use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{
    Event, Origin,
    record::{self, Damage},
    segment,
};

const SEAL_PAST_BYTES: u64 = 1024 * 1024;
const BATCH_EVENTS: usize = 5_000;
const MAX_RECORD_BYTES: u64 = 16 * 1024 * 1024;
/// Enough of a segment's start to hold its first checksum and timestamp.
const IDENTITY_BYTES: u64 = 28;

/// How far a segment has been read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// Taken from the segment's first record, so that it survives a rename and differs for a new file.
    pub segment: String,
    pub offset: u64,
}

/// Where events go. Each reaches it exactly once if `commit` saves events and position together.
pub trait Sink {
    fn offset(&mut self, segment: &str) -> Result<u64>;
    fn commit(&mut self, events: Vec<Event>, position: &Position) -> Result<()>;
    /// The segment is about to be removed: make everything committed survive a power cut.
    fn sync(&mut self) -> Result<()>;
    fn forget(&mut self, segment: &str) -> Result<()>;
}

/// Reads the journal. The caller sees to it that one reader runs at a time.
pub struct Reader {
    dir: PathBuf,
    seal_past: u64,
}

impl Reader {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), seal_past: SEAL_PAST_BYTES }
    }

    /// A reader that leaves nothing behind on the disk, however little there is.
    pub fn emptying(dir: &Path) -> Self {
        Self { seal_past: 0, ..Self::new(dir) }
    }

    /// Hands every new event to `sink`, oldest first, and removes segments that are done with.
    pub fn drain(&self, sink: &mut impl Sink) -> Result<()> {
        self.drain_all(sink).with_context(|| format!("could not take in the journal in {}", self.dir.display()))
    }

    fn drain_all(&self, sink: &mut impl Sink) -> Result<()> {
        self.drain_sealed(sink)?;
        let active = segment::active(&self.dir);
        if let Some(position) = read(&active, sink)?.filter(|position| position.offset > self.seal_past) {
            let generation = format!("{:016}-{}", crate::now(), position.segment);
            fs::rename(&active, segment::sealed(&self.dir, &generation))?;
            let _ = fs::remove_file(segment::overflow_mark(&self.dir));
            self.drain_sealed(sink)?;
        }
        Ok(())
    }

    fn drain_sealed(&self, sink: &mut impl Sink) -> Result<()> {
        let entries = match fs::read_dir(&self.dir) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            entries => entries?,
        };
        let mut sealed: Vec<PathBuf> = entries
            .flatten()
            .filter(|entry| entry.file_name().to_str().and_then(segment::generation_of).is_some())
            .map(|entry| entry.path())
            .collect();
        sealed.sort();
        for path in sealed {
            // Asked before reading: once the answer is yes, the segment never grows again.
            let is_complete = segment::writers_are_done(&path)?;
            let position = read(&path, sink)?;
            if is_complete {
                sink.sync()?;
                fs::remove_file(&path)?;
                position.map_or(Ok(()), |position| sink.forget(&position.segment))?;
            }
        }
        Ok(())
    }
}

fn read(path: &Path, sink: &mut impl Sink) -> Result<Option<Position>> {
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    let mut start = Vec::new();
    if ((&mut file).take(IDENTITY_BYTES).read_to_end(&mut start)? as u64) < IDENTITY_BYTES {
        return Ok(None);
    }
    let segment: String = start.iter().map(|byte| format!("{byte:02x}")).collect();
    let mut position = Position { offset: sink.offset(&segment)?, segment };
    let mut committed = position.offset;
    file.seek(SeekFrom::Start(position.offset))?;

    let mut lines = BufReader::with_capacity(64 * 1024, file);
    let (mut line, mut events) = (Vec::new(), Vec::new());
    loop {
        line.clear();
        let len = (&mut lines).take(MAX_RECORD_BYTES).read_until(b'\n', &mut line)? as u64;
        // An unfinished tail may still be on its way.
        let is_end = line.last() != Some(&b'\n') && len < MAX_RECORD_BYTES;
        if !is_end {
            position.offset += len;
            events.extend((len > 1).then(|| record::decode(line.trim_ascii_end()).unwrap_or_else(damage_report)));
        }
        if (is_end || events.len() >= BATCH_EVENTS) && position.offset > committed {
            sink.commit(std::mem::take(&mut events), &position)?;
            committed = position.offset;
        }
        if is_end {
            return Ok(Some(position));
        }
    }
}

fn damage_report(damage: Damage) -> Event {
    let message = match damage {
        Damage::Torn => {
            "One event is missing: its record in the journal was cut short. The events around it are whole."
        }
        Damage::Unknown => "One event was written by a newer bridge and cannot be read. Upgrade Tenterhook.",
    };
    Event::problem(Origin::default(), message)
}

#[cfg(test)]
mod tests {
    use std::{collections::HashMap, io::Write, thread};

    use super::*;
    use crate::{What, append};

    #[derive(Default)]
    struct Memory {
        offsets: HashMap<String, u64>,
        names: Vec<String>,
    }

    impl Sink for Memory {
        fn offset(&mut self, segment: &str) -> Result<u64> {
            Ok(self.offsets.get(segment).copied().unwrap_or(0))
        }
        fn commit(&mut self, events: Vec<Event>, position: &Position) -> Result<()> {
            self.names.extend(events.into_iter().map(|event| match event.what {
                What::Other { name } => name.to_string(),
                what => what.kind().name().to_owned(),
            }));
            self.offsets.insert(position.segment.clone(), position.offset);
            Ok(())
        }
        fn sync(&mut self) -> Result<()> {
            Ok(())
        }
        fn forget(&mut self, segment: &str) -> Result<()> {
            self.offsets.remove(segment);
            Ok(())
        }
    }

    fn write(dir: &Path, name: &str) {
        append(dir, &[Event::new(Origin::default(), What::Other { name: name.into() })]).unwrap();
    }

    #[test]
    fn many_writers_lose_nothing_while_segments_are_removed() {
        let dir = tempfile::tempdir().unwrap();
        let (reader, mut memory) = (Reader::emptying(dir.path()), Memory::default());
        thread::scope(|scope| {
            let dir = dir.path();
            let writers: Vec<_> =
                (0..32).map(|w| scope.spawn(move || (0..200).for_each(|n| write(dir, &format!("{w} {n}"))))).collect();
            while !writers.iter().all(|writer| writer.is_finished()) {
                reader.drain(&mut memory).unwrap();
            }
        });
        reader.drain(&mut memory).unwrap();
        for w in 0..32 {
            let seen: Vec<_> = memory.names.iter().filter(|name| name.starts_with(&format!("{w} "))).cloned().collect();
            assert_eq!(seen, (0..200).map(|n| format!("{w} {n}")).collect::<Vec<_>>());
        }
        assert!(memory.offsets.is_empty());
    }

    #[test]
    fn a_torn_record_costs_only_itself() {
        let dir = tempfile::tempdir().unwrap();
        let (reader, mut memory) = (Reader::new(dir.path()), Memory::default());
        write(dir.path(), "before");
        segment::open_active(dir.path()).unwrap().file.write_all(b"\n0badf00d{\"at\":1").unwrap();
        reader.drain(&mut memory).unwrap();
        assert_eq!(memory.names, ["before"]);
        write(dir.path(), "after");
        reader.drain(&mut memory).unwrap();
        assert_eq!(memory.names, ["before", "problem", "after"]);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn whole_records_survive_any_bytes_between_them(steps: Vec<(Vec<u8>, bool)>) {
            let dir = tempfile::tempdir().unwrap();
            let (reader, mut memory) = (Reader { seal_past: 2_000, ..Reader::new(dir.path()) }, Memory::default());
            for (number, (junk, is_read_now)) in steps.iter().enumerate() {
                write(dir.path(), &number.to_string());
                segment::open_active(dir.path()).unwrap().file.write_all(junk).unwrap();
                if *is_read_now {
                    reader.drain(&mut memory).unwrap();
                }
            }
            reader.drain(&mut memory).unwrap();
            memory.names.retain(|name| name != "problem");
            assert_eq!(memory.names, Vec::from_iter((0..steps.len()).map(|number| number.to_string())));
        }
    }

    #[test]
    fn a_deleted_journal_starts_from_the_beginning() {
        let dir = tempfile::tempdir().unwrap();
        let (reader, mut memory) = (Reader::new(dir.path()), Memory::default());
        for name in ["first", "other"] {
            write(dir.path(), name);
            reader.drain(&mut memory).unwrap();
            fs::remove_file(segment::active(dir.path())).unwrap();
        }
        assert_eq!(memory.names, ["first", "other"]);
    }
}
