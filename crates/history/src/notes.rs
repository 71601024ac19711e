//! Named values that change in the same transaction as the events.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Batch, History};

/// A missing value, or one in a shape that this version does not know, reads as the default.
pub(crate) fn read<T: DeserializeOwned + Default>(db: &Connection, name: &str) -> Result<T> {
    let json: Option<String> =
        db.prepare_cached("SELECT value FROM notes WHERE name = ?")?.query_row([name], |row| row.get(0)).optional()?;
    Ok(json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
}

/// Says whether the value is a new one.
fn write(db: &Connection, name: &str, value: &impl Serialize) -> Result<bool> {
    let sql = "INSERT INTO notes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2";
    Ok(db.prepare_cached(sql)?.execute((name, serde_json::to_string(value)?))? > 0)
}

impl History {
    pub fn note<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        read(&self.db, name)
    }

    /// Grows with every change to the events or to a shown note, whichever process made it.
    pub fn revision(&self) -> Result<u64> {
        self.note(REVISION)
    }
}

pub(crate) const REVISION: &str = "revision";

impl Batch<'_> {
    pub fn note<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        read(&self.tx, name)
    }

    pub fn set_note(&self, name: &str, value: &impl Serialize) -> Result<()> {
        write(&self.tx, name, value).map(drop)
    }

    /// For a value that people see: a change to it counts as a revision.
    pub fn set_shown_note(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        if write(&self.tx, name, value)? {
            self.mark_changed();
        }
        Ok(())
    }

    pub fn remove_note(&self, name: &str) -> Result<()> {
        self.tx.prepare_cached("DELETE FROM notes WHERE name = ?")?.execute([name])?;
        Ok(())
    }
}
