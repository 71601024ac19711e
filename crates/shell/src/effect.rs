//! What a command does. Paths are as [`crate::path::join`] makes them, and may hold wildcards.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Read {
        path: String,
        exposure: Exposure,
    },
    /// `text` is what it adds and `source` the file that this comes from, where the line tells.
    Write {
        path: String,
        change: Change,
        text: Option<String>,
        source: Option<String>,
    },
    /// Moving a file away counts, but is never `recursive`: the contents survive.
    Delete {
        path: String,
        recursive: bool,
    },
    /// A change of permissions that may take some away.
    Restrict {
        path: String,
    },
    EraseDisk,
    RunDownload,
    Git {
        folder: String,
        action: Git,
    },
}

/// Where a file's contents go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exposure {
    Printed,
    /// The lines that match a pattern are printed.
    Searched,
    /// What stands before the `=` of each line is printed.
    Names,
    /// Into the environment.
    Loaded,
    /// Only a count, a checksum or a yes or no comes out.
    Measured,
    CopiedTo(String),
    /// Into an archive, or to another machine.
    Sent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Replace,
    Append,
    Edit,
    /// An existing file is left alone.
    CreateIfMissing,
}

/// Pathspecs and revisions are as they were typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Git {
    Stage {
        pathspecs: Vec<String>,
        untracked: bool,
        ignored: bool,
    },
    Unstage {
        pathspecs: Vec<String>,
    },
    /// With `only`, whatever else is staged stays behind.
    Commit {
        only: Vec<String>,
    },
    Push {
        revisions: Vec<String>,
    },
    ForcePush,
    /// Uncommitted changes to these paths are thrown away.
    Discard {
        paths: Vec<String>,
    },
    Clean,
    DropStash,
}
