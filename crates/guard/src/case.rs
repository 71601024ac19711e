//! One call, worked out into its effects and the files that they touch.

use std::{borrow::Cow, cell::OnceCell, collections::BTreeSet};

use claude::{Action, Dialect, ToolCall};
use shell::{Analysis, Command, Effect, Start, path};

use crate::{
    Context, file_tools,
    limits::{Budget, Limit, MAX_PATH_PARTS},
    memo::Memo,
    places::Places,
    wildcard,
};

pub struct Case<'a> {
    pub call: &'a ToolCall,
    pub action: Action<'a>,
    pub cx: &'a Context<'a>,
    pub places: Places<'a>,
    pub analysis: Analysis,
    /// It comes from the history, so the disk no longer shows how things stood.
    pub is_past: bool,
    pub budget: Budget,
    files: OnceCell<Vec<File>>,
    written: OnceCell<BTreeSet<String>>,
    git_words: OnceCell<BTreeSet<String>>,
}

/// A file or a wildcard that an effect touches.
pub struct File {
    pub path: String,
    /// With symlinks followed, as far as the effect would follow them.
    pub real: String,
    pub is_found_by_wildcard: bool,
    effect: usize,
}

/// One breach of a rule, with what an exemption can name.
pub struct Hit {
    pub reason: String,
    pub path: Option<String>,
    pub command: Option<usize>,
}

impl Hit {
    pub fn of_call(reason: String) -> Self {
        Self { reason, path: None, command: None }
    }
}

impl<'a> Case<'a> {
    pub fn new(call: &'a ToolCall, cx: &'a Context<'a>) -> Self {
        let action = call.action();
        let (analysis, may_climb) = match action {
            Action::Shell { command, dialect } => {
                let root = cx.project.checkout.to_string_lossy();
                let start = Start { cwd: cx.cwd, home: &cx.dirs.home, variables: &[("CLAUDE_PROJECT_DIR", &root)] };
                let analyse = if dialect == Dialect::Bash { Analysis::of_bash } else { Analysis::of_powershell };
                (analyse(command, start), command.contains(".."))
            }
            _ => {
                let effects = file_tools::effects(&action, cx).into_iter().map(|effect| (effect, None)).collect();
                (Analysis { effects, ..Analysis::default() }, true)
            }
        };
        Self {
            call,
            action,
            cx,
            places: Places::new(cx, may_climb),
            analysis,
            is_past: false,
            budget: Budget::starting_now(),
            files: OnceCell::new(),
            written: OnceCell::new(),
            git_words: OnceCell::new(),
        }
    }

    pub fn command(&self, hit: &Hit) -> Option<&Command> {
        self.analysis.commands.get(hit.command?)
    }

    /// What the effect puts in its file, if the call tells.
    pub fn text_of<'e>(&'e self, effect: &'e Effect) -> Option<Cow<'e, str>> {
        match (&self.action, effect) {
            (Action::Write { content, .. }, _) => Some((*content).into()),
            (Action::Edit { replacements, .. }, _) => {
                Some(replacements.iter().map(|edit| edit.new).collect::<Vec<_>>().join("\n").into())
            }
            (_, Effect::Write { text, .. }) => text.as_deref().map(Cow::from),
            _ => None,
        }
    }

    pub fn runs_git(&self, subcommand: &str) -> bool {
        let words = self.git_words.get_or_init(|| {
            let commands = self.analysis.commands.iter().filter(|command| command.program() == "git");
            commands.flat_map(|command| command.argv.clone()).collect()
        });
        words.contains(subcommand)
    }

    pub fn writes(&self, path: &str) -> bool {
        let written = self.written.get_or_init(|| {
            let writes = self.analysis.effects.iter().filter(|(effect, _)| matches!(effect, Effect::Write { .. }));
            writes.filter_map(|(effect, _)| effect.path()).map(path::normalize).collect()
        });
        written.contains(path)
    }

    /// The hits of a rule that gives its reason for each command that breaks it.
    pub fn command_hits(&self, reason: impl Fn(&Command) -> Option<String>) -> Vec<Hit> {
        let hit = |(index, command)| Some(Hit { reason: reason(command)?, path: None, command: Some(index) });
        self.analysis.commands.iter().enumerate().filter_map(hit).collect()
    }

    /// The same for each effect.
    pub fn effect_hits(&self, reason: impl Fn(&Effect) -> Option<String>) -> Vec<Hit> {
        let hit =
            |(effect, command): &(Effect, _)| Some(Hit { reason: reason(effect)?, path: None, command: *command });
        self.analysis.effects.iter().filter_map(hit).collect()
    }

    /// The same for each file, which is tried under its own name and then under its real one.
    pub fn file_hits(&self, reason: impl Fn(&Effect, &File, &str) -> Option<String>) -> Vec<Hit> {
        let hits = self.files().iter().take_while(|_| self.budget.has_time()).filter_map(|file| {
            let (effect, command) = &self.analysis.effects[file.effect];
            let hit_as = |name: &String| {
                Some(Hit { reason: reason(effect, file, name)?, path: Some(name.clone()), command: *command })
            };
            hit_as(&file.path).or_else(|| if file.real == file.path { None } else { hit_as(&file.real) })
        });
        hits.collect()
    }

    fn files(&self) -> &[File] {
        self.files.get_or_init(|| self.find_files())
    }

    fn find_files(&self) -> Vec<File> {
        let (mut files, real_paths) = (Vec::new(), [Memo::default(), Memo::default()]);
        for (index, (effect, _)) in self.analysis.effects.iter().enumerate() {
            let Some(typed) = effect.path().filter(|_| self.budget.has_time()) else { continue };
            let is_looked_up = self
                .budget
                .require(typed.bytes().filter(|byte| *byte == b'/').count() <= MAX_PATH_PARTS, Limit::PathParts);
            let has_wildcard = path::has_wildcard(typed);
            let mut wildcards = path::parts(typed).filter(|part| path::has_wildcard(part));
            self.budget.require(!has_wildcard || wildcards.all(wildcard::is_small), Limit::WildcardSize);
            // Deleting a link leaves what it points to.
            let follows_last = !matches!(effect, Effect::Delete { .. }) || typed.ends_with('/');
            let file = |path: &str, is_found_by_wildcard| {
                let normal = path::normalize(path);
                let resolve = || if is_looked_up { self.places.resolve(path, follows_last) } else { normal.clone() };
                let real = real_paths[usize::from(follows_last)].get(path, resolve);
                File { path: without_windows_suffix(normal), real, is_found_by_wildcard, effect: index }
            };
            files.push(file(typed, false));
            if is_looked_up && has_wildcard && matches!(self.action, Action::Shell { .. }) {
                files.extend(wildcard::on_disk(typed, &self.budget).iter().map(|found| file(found, true)));
            }
        }
        files
    }
}

/// Windows opens `.env` for `.env.` and for `.env::$DATA`.
fn without_windows_suffix(path: String) -> String {
    if path::is_windows(&path) {
        path.trim_end_matches("::$DATA").trim_end_matches(['.', ' ']).to_owned()
    } else {
        path
    }
}
