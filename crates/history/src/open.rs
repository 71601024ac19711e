use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, ErrorCode, config::DbConfig};
use rusqlite_migration::{M, Migrations};

use crate::History;

/// Only ever added to: people's histories have run the earlier ones.
const MIGRATIONS: [M; 2] =
    [M::up(include_str!("../migrations/001_first.sql")), M::up(include_str!("../migrations/002_other_events.sql"))];
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

impl History {
    /// Creates or upgrades the database. One from a newer version is refused.
    pub fn open(path: &Path) -> Result<Self> {
        Self::connect(path).with_context(|| format!("could not open the history in {}", path.display()))
    }

    /// False once the file has been deleted, set aside or upgraded by a newer version: this connection must not write then.
    pub fn is_at(&self, path: &Path) -> bool {
        identity(path) == self.file && !version_of(&self.db).is_ok_and(|version| version > MIGRATIONS.len())
    }

    /// Moves a damaged database out of the way, never deleting it, and returns where it now is.
    pub fn set_aside(path: &Path) -> Result<PathBuf> {
        let aside = path.with_extension(format!("damaged-{}.db", journal::now()));
        for suffix in ["", "-wal", "-shm"] {
            let [from, to] = [path, &aside].map(|path| format!("{}{suffix}", path.display()));
            if Path::new(&from).exists() {
                fs::rename(&from, &to)
                    .with_context(|| format!("the history is damaged, and could not be moved to {to}"))?;
            }
        }
        Ok(aside)
    }

    fn connect(path: &Path) -> Result<Self> {
        // SQLite gives its other files the same mode. Closing a second handle on the file would drop SQLite's locks.
        if !path.exists() {
            config::files::open_private(File::options().append(true).create(true), path)?;
        }
        let mut db = Connection::open(path)?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        db.set_prepared_statement_cache_capacity(64);
        // Otherwise SQLite plans a statement anew whenever a value is bound to it.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        let version = version_of(&db)?;
        ensure!(
            version <= MIGRATIONS.len(),
            "a newer Tenterhook wrote it, so it was left untouched; upgrade Tenterhook"
        );
        if version < MIGRATIONS.len() {
            // The app and the CLI may both be the first to open it.
            let lock =
                config::files::open_private(File::options().append(true).create(true), &path.with_extension("lock"))?;
            lock.lock()?;
            db.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")?;
            Migrations::from_slice(&MIGRATIONS).to_latest(&mut db)?;
        }
        // The journal keeps every event until `sync` has been called, so commits need not wait for the disk.
        db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 16777216")?;
        // A large batch touches pages all over the indexes. These let it read and write each of them once.
        db.execute_batch("PRAGMA cache_size = 8192; PRAGMA wal_autocheckpoint = 16384")?;
        Ok(Self { db, file: identity(path) })
    }

    pub fn release_memory(&self) {
        // A cache that stays does no harm.
        let _ = self.db.execute_batch("PRAGMA shrink_memory");
    }

    /// Makes everything committed so far survive a power cut.
    pub fn sync(&mut self) -> Result<()> {
        self.db.execute_batch("PRAGMA synchronous = FULL")?;
        let synced = self.batch().and_then(|batch| {
            batch.set_note("synced_at", &journal::now())?;
            batch.commit()
        });
        self.db.execute_batch("PRAGMA synchronous = NORMAL")?;
        synced
    }
}

fn version_of(db: &Connection) -> Result<usize> {
    Ok(db.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get::<_, u32>(0))? as usize)
}

pub fn is_damage(error: &anyhow::Error) -> bool {
    /// SQLite has no code for a header or a schema that still parses, but is not ours any more.
    const WRONG_LAYOUT: [&str; 4] =
        ["unsupported file format", "invalid fts5 file format", "no such ", "table events already exists"];
    error.chain().filter_map(|cause| cause.downcast_ref::<rusqlite::Error>()).any(|error| {
        matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
            || WRONG_LAYOUT.iter().any(|start| error.to_string().starts_with(start))
    })
}

/// Windows lets nobody remove a file that SQLite has open.
fn identity(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    return path.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::ino(&metadata));
    #[cfg(windows)]
    return path.exists().then_some(0);
}
