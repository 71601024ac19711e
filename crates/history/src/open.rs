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

    /// False once the file has been deleted or set aside, after which this connection would write into the void.
    pub fn is_at(&self, path: &Path) -> bool {
        identity(path) == self.file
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
        let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        ensure!(
            version as usize <= MIGRATIONS.len(),
            "a newer Tenterhook wrote it, so it was left untouched; upgrade Tenterhook"
        );
        if (version as usize) < MIGRATIONS.len() {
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

pub fn is_damage(error: &anyhow::Error) -> bool {
    let mut codes = error.chain().filter_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code());
    codes.any(|code| matches!(code, ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// Windows lets nobody remove a file that SQLite has open.
fn identity(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    return path.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::ino(&metadata));
    #[cfg(windows)]
    return path.exists().then_some(0);
}
