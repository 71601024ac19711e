//! One call, worked out into its effects and the files that they touch.

use std::{
    cell::{Cell, OnceCell},
    time::{Duration, Instant},
};

use claude::{Action, Dialect, ToolCall};
use shell::{Analysis, Change, Command, Effect, Exposure, Start, path};

use crate::{Context, places::Places, wildcard};

/// The last resort, for a huge repository or a disk that stalls. The limits on size come first.
const DEADLINE: Duration = Duration::from_secs(20);
const MAX_READ_BYTES: u64 = 32 * 1024 * 1024;

pub struct Case<'a> {
    pub call: &'a ToolCall,
    pub action: Action<'a>,
    pub cx: &'a Context<'a>,
    pub places: Places<'a>,
    pub analysis: Analysis,
    /// It comes from the history, so the disk no longer shows how things stood.
    pub is_past: bool,
    /// Something was left unchecked for its size.
    pub is_incomplete: Cell<bool>,
    started: Instant,
    files: OnceCell<Vec<File>>,
}

/// A file or a wildcard that an effect touches.
pub struct File {
    pub path: String,
    /// With symlinks followed, as far as the effect would follow them.
    pub real: String,
    /// It was found on disk by a wildcard.
    pub is_match: bool,
    effect: usize,
}

/// One breach of a rule, with what an exemption can name.
pub struct Hit {
    pub reason: String,
    pub path: Option<String>,
    pub command: Option<usize>,
}

impl<'a> Case<'a> {
    pub fn new(call: &'a ToolCall, cx: &'a Context<'a>) -> Self {
        let action = call.action();
        let start = Start { cwd: cx.cwd, home: &cx.dirs.home, variables: &[] };
        let (analysis, climbs) = match action {
            Action::Shell { command, dialect } => {
                let root = cx.project.checkout.to_string_lossy();
                let start = Start { variables: &[("CLAUDE_PROJECT_DIR", &root)], ..start };
                let analyse = if dialect == Dialect::Bash { Analysis::of_bash } else { Analysis::of_powershell };
                (analyse(command, start), command.contains(".."))
            }
            _ => {
                let effects = tool_effects(&action, cx).into_iter().map(|effect| (effect, None)).collect();
                (Analysis { effects, ..Analysis::default() }, true)
            }
        };
        let places = Places::new(cx, climbs);
        Self {
            call,
            action,
            cx,
            places,
            analysis,
            is_past: false,
            is_incomplete: Cell::new(false),
            started: Instant::now(),
            files: OnceCell::new(),
        }
    }

    /// `None` once the deadline has passed.
    pub fn time_left(&self) -> Option<Duration> {
        let left = DEADLINE.checked_sub(self.started.elapsed());
        self.is_incomplete.set(self.is_incomplete.get() || left.is_none());
        left
    }

    pub fn command(&self, hit: &Hit) -> Option<&Command> {
        self.analysis.commands.get(hit.command?)
    }

    pub fn runs_git(&self, subcommand: &str) -> bool {
        let runs = |command: &Command| command.program() == "git" && command.argv.iter().any(|word| word == subcommand);
        self.analysis.commands.iter().any(runs)
    }

    /// The hits of a rule that gives its reason for each effect that breaks it.
    pub fn effect_hits(&self, reason: impl Fn(&Effect) -> Option<String>) -> Vec<Hit> {
        let hit =
            |(effect, command): &(Effect, _)| Some(Hit { reason: reason(effect)?, path: None, command: *command });
        self.analysis.effects.iter().filter_map(hit).collect()
    }

    /// The same for each file, which is tried under its own name and then under its real one.
    pub fn file_hits(&self, reason: impl Fn(&Effect, &File, &str) -> Option<String>) -> Vec<Hit> {
        let hits = self.files.get_or_init(|| self.find_files()).iter().filter_map(|file| {
            self.time_left()?;
            let (effect, command) = &self.analysis.effects[file.effect];
            let mut names = std::iter::once(&file.path).chain(Some(&file.real).filter(|real| **real != file.path));
            names.find_map(|name| {
                Some(Hit { reason: reason(effect, file, name)?, path: Some(name.clone()), command: *command })
            })
        });
        hits.collect()
    }

    fn find_files(&self) -> Vec<File> {
        let (mut files, mut entries_left) = (Vec::new(), wildcard::MAX_ENTRIES);
        for (index, (effect, _)) in self.analysis.effects.iter().enumerate() {
            let Some(typed) = path_of(effect).filter(|_| self.time_left().is_some()) else { continue };
            // Deleting a link leaves what it points to.
            let follows = !matches!(effect, Effect::Delete { .. }) || typed.ends_with('/');
            let file = |path: &str, is_match| {
                let real = self.places.resolve(path, follows);
                File { path: without_windows_suffix(path::normalize(path)), real, is_match, effect: index }
            };
            files.push(file(typed, false));
            if path::has_wildcard(typed) && matches!(self.action, Action::Shell { .. }) {
                files.extend(wildcard::on_disk(typed, &mut entries_left).iter().map(|found| file(found, true)));
            }
        }
        files
    }
}

pub fn path_of(effect: &Effect) -> Option<&str> {
    match effect {
        Effect::Read { path, .. }
        | Effect::Write { path, .. }
        | Effect::Delete { path, .. }
        | Effect::Restrict { path } => Some(path),
        _ => None,
    }
}

/// Whether the effect changes or removes a file. `touch` does neither.
pub fn changes(effect: &Effect) -> bool {
    match effect {
        Effect::Write { change: Change::CreateIfMissing, text: Some(text), .. } => !text.is_empty(),
        _ => matches!(effect, Effect::Write { .. } | Effect::Delete { .. }),
    }
}

/// Empty if the file is missing, huge or not text.
pub fn text_of(path: &str) -> String {
    config::files::read_text(path.as_ref(), MAX_READ_BYTES).ok().flatten().unwrap_or_default()
}

/// Windows opens `.env` for `.env.` and for `.env::$DATA`.
fn without_windows_suffix(path: String) -> String {
    if path::is_windows(&path) {
        path.trim_end_matches("::$DATA").trim_end_matches(['.', ' ']).to_owned()
    } else {
        path
    }
}

fn tool_effects(action: &Action, cx: &Context) -> Vec<Effect> {
    let absolute = |typed: &str| path::join(&path::from_native(cx.cwd), &cx.dirs.expand(typed).to_string_lossy());
    let write =
        |path, change, text| vec![Effect::Write { path: absolute(path), change, text: Some(text), source: None }];
    match action {
        Action::Read { path } => vec![Effect::Read { path: absolute(path), exposure: Exposure::Printed }],
        Action::Search { path, glob, shows_content } => {
            let path = absolute(path.unwrap_or("."));
            let globs = glob.filter(|glob| !glob.starts_with('!')).map(|glob| format!("{path}/**/{glob}"));
            let exposure = if *shows_content { Exposure::Searched } else { Exposure::Measured };
            globs.into_iter().chain([path]).map(|path| Effect::Read { path, exposure: exposure.clone() }).collect()
        }
        Action::Write { path, content } => write(path, Change::Replace, (*content).to_owned()),
        Action::Edit { path, replacements } => {
            write(path, Change::Edit, replacements.iter().map(|edit| edit.new).collect::<Vec<_>>().join("\n"))
        }
        Action::Shell { .. } | Action::Other => Vec::new(),
    }
}
