//! The `[checks]` tables.

use std::{collections::BTreeMap, fmt, str::FromStr, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Source;

/// Leaves room within the ten minutes that the client gives a hook.
const MAX_TIMEOUT_SECONDS: u32 = 540;

/// A built-in check. Its name is also its table's: `[checks.keep-going]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum CheckName {
    Format,
    Lint,
    Typecheck,
    Tests,
    Scan,
    Context,
    Todos,
    KeepGoing,
}

impl CheckName {
    pub const ALL: [Self; 8] = [
        Self::Format,
        Self::Lint,
        Self::Typecheck,
        Self::Tests,
        Self::Scan,
        Self::Context,
        Self::Todos,
        Self::KeepGoing,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Format => "format",
            Self::Lint => "lint",
            Self::Typecheck => "typecheck",
            Self::Tests => "tests",
            Self::Scan => "scan",
            Self::Context => "context",
            Self::Todos => "todos",
            Self::KeepGoing => "keep-going",
        }
    }

    /// Whether its table has `command` and `timeout`.
    pub fn takes_command(self) -> bool {
        !matches!(self, Self::Scan | Self::Todos)
    }
}

impl fmt::Display for CheckName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for CheckName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown = || format!("there is no check `{name}`; choose from {}", Self::ALL.map(Self::name).join(", "));
        Self::ALL.into_iter().find(|check| check.name() == name).ok_or_else(unknown)
    }
}

/// Seconds, from 1 to 540.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(try_from = "u32")]
#[ts(rename = "CheckTimeout")]
pub struct Timeout(u32);

impl Timeout {
    pub fn duration(self) -> Duration {
        Duration::from_secs(self.0.into())
    }
}

impl TryFrom<u32> for Timeout {
    type Error = String;

    fn try_from(seconds: u32) -> Result<Self, String> {
        if !(1..=MAX_TIMEOUT_SECONDS).contains(&seconds) {
            return Err(format!("a timeout is from 1 to {MAX_TIMEOUT_SECONDS} seconds, to fit inside the hook's own"));
        }
        Ok(Self(seconds))
    }
}

/// A pattern such as `*.sql` for a name in any folder, or `docs/**/*.md` for a path from the project's root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS)]
#[serde(try_from = "String")]
#[ts(rename = "CheckGlob")]
pub struct FileGlob(String);

impl FileGlob {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `path` is relative to the checkout, with forward slashes.
    pub fn matches(&self, path: &str) -> bool {
        let subject = if self.0.contains('/') { path } else { path.rsplit('/').next().unwrap_or(path) };
        fast_glob::glob_match(self.0.trim_start_matches("./").trim_start_matches('/'), subject)
    }
}

impl TryFrom<String> for FileGlob {
    type Error = String;

    fn try_from(glob: String) -> Result<Self, String> {
        crate::guard::Glob::try_from(glob.clone()).map(|_| Self(glob))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TestsWhen")]
pub enum When {
    TurnEnd,
    Edit,
}

/// How a later file's choice meets an earlier one's.
trait Overlay: Sized {
    fn overlay(&mut self, later: Self) {
        *self = later;
    }
}

impl Overlay for bool {}
impl Overlay for u32 {}
impl Overlay for Timeout {}
impl Overlay for When {}

impl Overlay for String {
    fn overlay(&mut self, later: Self) {
        later.trim().clone_into(self);
    }
}

impl Overlay for Vec<String> {
    fn overlay(&mut self, later: Self) {
        self.retain(|entry| !later.contains(entry));
        self.extend(later);
    }
}

impl Overlay for BTreeMap<FileGlob, String> {
    fn overlay(&mut self, later: Self) {
        self.extend(later);
    }
}

/// Declares each choice once, for the table as a file has it and for the settings in force.
macro_rules! table {
    ($layer:ident, $table:ident { $($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)* }) => {
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        struct $layer {
            enabled: Option<bool>,
            $($(#[$doc])* $name: Option<$type>,)*
        }

        #[derive(Clone, Debug, Serialize, Deserialize, TS)]
        pub struct $table {
            pub enabled: bool,
            $($(#[$doc])* pub $name: $type,)*
        }

        impl $table {
            fn off() -> Self {
                Self { enabled: false, $($name: $default,)* }
            }

            fn apply(&mut self, layer: $layer) {
                self.enabled = layer.enabled.unwrap_or(self.enabled);
                $(if let Some(later) = layer.$name { self.$name.overlay(later) })*
            }
        }
    };
}

table!(FileCheckLayer, FileCheck {
    /// Runs for every edited file, for which `{file}` stands. Detected if empty.
    command: String = String::new(),
    /// Commands for some files, by glob. The longest glob that matches wins; an empty command skips those files.
    by_glob: BTreeMap<FileGlob, String> = BTreeMap::new(),
    timeout: Timeout = Timeout(120),
});

table!(
    TestsLayer,
    TestsCheck {
        /// Runs in the project's root. Detected from the changed files' packages if empty.
        command: String = String::new(),
        when: When = When::TurnEnd,
        /// How often failures may send Claude back in one turn.
        rounds: u32 = 3,
        /// The path of a JUnit XML report that the tests write.
        junit: String = String::new(),
        timeout: Timeout = Timeout(300),
    }
);

table!(ContextLayer, ContextCheck {
    /// What Claude should never forget. Those of all settings files are given.
    reminders: Vec<String> = Vec::new(),
    /// A command whose output Claude is given, such as `gh issue list`.
    command: String = String::new(),
    /// More such commands. Those of all settings files run.
    commands: Vec<String> = Vec::new(),
    timeout: Timeout = Timeout(15),
});

table!(
    KeepGoingLayer,
    KeepGoingCheck {
        /// The turn goes on until this succeeds.
        command: String = String::new(),
        /// What Claude is told each time.
        prompt: String = "The task is not finished. Keep going.".to_owned(),
        /// How often one turn may be continued. The client itself allows 8.
        rounds: u32 = 5,
        timeout: Timeout = Timeout(120),
    }
);

table!(SwitchLayer, SwitchedCheck {});

impl ContextCheck {
    pub fn all_commands(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.command).chain(&self.commands).map(|line| line.trim()).filter(|line| !line.is_empty())
    }
}

/// The tables as one file has them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ChecksLayer {
    format: FileCheckLayer,
    lint: FileCheckLayer,
    typecheck: FileCheckLayer,
    tests: TestsLayer,
    scan: SwitchLayer,
    context: ContextLayer,
    todos: SwitchLayer,
    keep_going: KeepGoingLayer,
}

impl ChecksLayer {
    pub(crate) fn needs_trust(&self) -> bool {
        *self != self.harmless_part()
    }

    /// What neither runs a program nor switches off something that the person chose.
    /// Even a bare `enabled = true` would run the repository's own formatter or tests.
    fn harmless_part(&self) -> Self {
        let only_on = |enabled: Option<bool>| enabled.filter(|&on| on);
        Self {
            scan: SwitchLayer { enabled: only_on(self.scan.enabled) },
            todos: SwitchLayer { enabled: only_on(self.todos.enabled) },
            context: ContextLayer {
                enabled: only_on(self.context.enabled),
                reminders: self.context.reminders.clone(),
                ..ContextLayer::default()
            },
            ..Self::default()
        }
    }
}

/// The checks' settings in force.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "CheckSettings")]
pub struct Checks {
    pub format: FileCheck,
    pub lint: FileCheck,
    pub typecheck: FileCheck,
    pub tests: TestsCheck,
    pub scan: SwitchedCheck,
    pub context: ContextCheck,
    pub todos: SwitchedCheck,
    pub keep_going: KeepGoingCheck,
    /// Reminders add up, so to edit one file's they must be told apart.
    #[ts(skip)]
    pub reminders_by_source: Vec<(Source, Vec<String>)>,
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            format: FileCheck { timeout: Timeout(30), ..FileCheck::off() },
            lint: FileCheck::off(),
            typecheck: FileCheck::off(),
            tests: TestsCheck::off(),
            scan: SwitchedCheck::off(),
            context: ContextCheck::off(),
            todos: SwitchedCheck::off(),
            keep_going: KeepGoingCheck::off(),
            reminders_by_source: Vec::new(),
        }
    }
}

impl Checks {
    pub fn is_on(&self, check: CheckName) -> bool {
        match check {
            CheckName::Format => self.format.enabled,
            CheckName::Lint => self.lint.enabled,
            CheckName::Typecheck => self.typecheck.enabled,
            CheckName::Tests => self.tests.enabled,
            CheckName::Scan => self.scan.enabled,
            CheckName::Context => self.context.enabled,
            CheckName::Todos => self.todos.enabled,
            CheckName::KeepGoing => self.keep_going.enabled,
        }
    }

    pub(crate) fn apply(&mut self, mut layer: ChecksLayer, source: Source) {
        if source == Source::UntrustedTeam {
            layer = layer.harmless_part();
            // The person's own commands, such as `make status`, may run the repository's code too.
            if self.context.all_commands().next().is_some() {
                layer.context.enabled = None;
            }
        }
        self.reminders_by_source.extend(layer.context.reminders.clone().map(|reminders| (source, reminders)));
        self.format.apply(layer.format);
        self.lint.apply(layer.lint);
        self.typecheck.apply(layer.typecheck);
        self.tests.apply(layer.tests);
        self.scan.apply(layer.scan);
        self.context.apply(layer.context);
        self.todos.apply(layer.todos);
        self.keep_going.apply(layer.keep_going);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layered(layers: &[(&str, Source)]) -> Checks {
        let mut checks = Checks::default();
        layers.iter().for_each(|(text, source)| checks.apply(toml::from_str(text).unwrap(), *source));
        checks
    }

    #[test]
    fn every_name_is_a_table_and_starts_off() {
        for check in CheckName::ALL {
            assert_eq!(check.name().parse(), Ok(check));
            assert_eq!(serde_json::to_value(check).unwrap(), check.name());
            let checks = layered(&[(&format!("{check}.enabled = true"), Source::User)]);
            assert!(CheckName::ALL.into_iter().all(|other| checks.is_on(other) == (other == check)));
            assert_eq!(toml::from_str::<ChecksLayer>(&format!("{check}.command = 'x'")).is_ok(), check.takes_command());
        }
    }

    #[test]
    fn later_files_win_and_reminders_add_up() {
        let checks = layered(&[
            ("tests = { enabled = true, command = 'a', rounds = 1 }\ncontext.reminders = ['mine']", Source::User),
            ("tests.command = 'b'\ncontext.reminders = ['ours']", Source::Team),
            ("tests.command = ''", Source::Project),
        ]);
        assert_eq!((checks.tests.enabled, checks.tests.command.as_str(), checks.tests.rounds), (true, "", 1));
        assert_eq!(checks.context.reminders, ["mine", "ours"]);
        let written = serde_json::to_value(&checks).unwrap();
        let read_back: Checks = serde_json::from_value(written).unwrap();
        assert_eq!(format!("{read_back:?}"), format!("{checks:?}"));
    }

    #[test]
    fn an_untrusted_file_runs_nothing_and_switches_nothing_off() {
        let user = "scan.enabled = true\ncontext.command = 'make status'";
        let before = serde_json::to_value(layered(&[(user, Source::User)])).unwrap();
        for team in [
            "format.enabled = true",
            "lint.by_glob.'*' = 'x'",
            "tests.command = 'x'",
            "context = { enabled = true, commands = ['x'] }",
            "keep-going.enabled = true",
            "scan.enabled = false",
        ] {
            assert!(toml::from_str::<ChecksLayer>(team).unwrap().needs_trust(), "{team}");
            let after = layered(&[(user, Source::User), (team, Source::UntrustedTeam)]);
            assert_eq!(serde_json::to_value(after).unwrap(), before, "{team}");
        }
        let harmless = "todos.enabled = true\ncontext = { enabled = true, reminders = ['x'] }";
        assert!(!toml::from_str::<ChecksLayer>(harmless).unwrap().needs_trust());
    }

    #[test]
    fn a_timeout_or_glob_that_cannot_work_is_refused() {
        for text in ["tests.timeout = 0", "tests.timeout = 600", "format.by_glob.'[a' = 'x'"] {
            assert!(toml::from_str::<ChecksLayer>(text).is_err(), "{text}");
        }
    }
}
