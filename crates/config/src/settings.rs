use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;

use crate::{
    Dirs, Project,
    checks::{Checks, ChecksLayer},
    files,
    guard::{Guard, GuardLayer},
    notifications::{Notifications, NotificationsLayer, Push},
    trust,
};

pub(crate) const MAX_FILE_BYTES: u64 = 1024 * 1024;
const FORMAT_VERSION: u32 = 1;

/// `config.toml`: the person's defaults, and their choices for single projects.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UserFile {
    /// The format's version: 1.
    version: Version,
    guard: GuardLayer,
    checks: ChecksLayer,
    notifications: NotificationsLayer,
    push: Push,
    history: History,
    /// The command that opens a file, where `{file}` and `{line}` stand for the place. Found if unset.
    editor: Option<String>,
    /// By the project's folder; `~` stands for the home folder.
    projects: BTreeMap<String, Layer>,
}

/// The choices for one project.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    guard: GuardLayer,
    checks: ChecksLayer,
    notifications: NotificationsLayer,
}

/// `.claude/tenterhook.toml`: what a team shares.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TeamFile {
    /// The format's version: 1.
    version: Version,
    guard: GuardLayer,
    checks: ChecksLayer,
}

impl TeamFile {
    pub(crate) fn needs_trust(&self) -> bool {
        self.guard.needs_trust() || self.checks.needs_trust()
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == FORMAT_VERSION).then_some(Self).ok_or(format!("version {version} needs a newer Tenterhook"))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
pub struct History {
    /// How many days routine tool calls are kept. Everything else stays until it is forgotten.
    pub routine_days: std::num::NonZeroU32,
}

impl Default for History {
    fn default() -> Self {
        Self { routine_days: const { std::num::NonZeroU32::new(30).expect("not zero") } }
    }
}

/// Where a choice was made. Later ones win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ConfigSource")]
pub enum Source {
    User,
    /// The repository's file, which may only tighten the guard until it is trusted.
    UntrustedTeam,
    Team,
    /// The person's own choices for this project.
    Project,
}

/// A settings file that could not be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub file: PathBuf,
    pub line: Option<usize>,
    pub cause: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "{}{line}: {}. Until that is fixed, the file is ignored.", self.file.display(), self.cause)
    }
}

impl std::error::Error for Problem {}

/// The settings in force. A broken file adds a problem and nothing else.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub guard: Guard,
    pub checks: Checks,
    pub notifications: Notifications,
    pub push: Push,
    pub history: History,
    pub editor: Option<String>,
    /// The repository's file holds something that waits for `tenterhook trust`.
    pub awaits_trust: bool,
    pub problems: Vec<Problem>,
}

impl Settings {
    /// With no project, the person's defaults.
    pub fn load(dirs: &Dirs, project: Option<&Project>) -> Self {
        Self::of(dirs, project, Texts::read(dirs, project))
    }

    pub(crate) fn of(dirs: &Dirs, project: Option<&Project>, texts: Texts) -> Self {
        let mut settings = Self::default();
        let (user, _) = settings.parse::<UserFile>(&dirs.config_file(), texts.user).unwrap_or_default();
        settings
            .apply(Layer { guard: user.guard, checks: user.checks, notifications: user.notifications }, Source::User);
        (settings.push, settings.history, settings.editor) = (user.push, user.history, user.editor);
        let Some(project) = project else { return settings };

        if let Some((team, text)) = settings.parse::<TeamFile>(&project.team_file(), texts.team) {
            settings.awaits_trust = team.needs_trust() && !trust::is_trusted(dirs, project, &text);
            let source = if settings.awaits_trust { Source::UntrustedTeam } else { Source::Team };
            settings.apply(Layer { guard: team.guard, checks: team.checks, ..Layer::default() }, source);
        }
        for (_, layer) in user.projects.into_iter().filter(|(folder, _)| project.is_named_by(folder, dirs)) {
            settings.apply(layer, Source::Project);
        }
        settings
    }

    fn apply(&mut self, layer: Layer, source: Source) {
        self.guard.apply(layer.guard, source);
        self.checks.apply(layer.checks, source);
        self.notifications.apply(layer.notifications);
    }

    fn parse<T: DeserializeOwned>(&mut self, file: &Path, text: FileText) -> Option<(T, String)> {
        let parsed = text.transpose()?.and_then(|text| Ok((parse(file, &text)?, text)));
        parsed.map_err(|problem| self.problems.push(problem)).ok()
    }
}

/// `None` if there is no such file.
type FileText = Result<Option<String>, Problem>;

/// The two files, as read at one moment.
pub(crate) struct Texts {
    pub user: FileText,
    pub team: FileText,
}

impl Texts {
    pub fn read(dirs: &Dirs, project: Option<&Project>) -> Self {
        let team = project.map_or(Ok(None), |project| read_text(&project.team_file()));
        Self { user: read_text(&dirs.config_file()), team }
    }
}

pub(crate) fn read_text(file: &Path) -> FileText {
    let problem = |error: std::io::Error| Problem { file: file.to_owned(), line: None, cause: error.to_string() };
    files::read_text(file, MAX_FILE_BYTES).map_err(problem)
}

pub(crate) fn parse<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, Problem> {
    toml::from_str(text).map_err(|error| Problem {
        file: file.to_owned(),
        line: error.span().map(|span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1),
        cause: error.message().trim_end().to_owned(),
    })
}
