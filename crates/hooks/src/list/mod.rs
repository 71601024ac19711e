//! Every hook that applies to a project.

mod front_matter;
mod holder;
mod plugins;
mod watched;

use std::{collections::HashMap, path::PathBuf};

use anyhow::{Context, Result};
use config::Project;
use journal::Stage;
use serde::Serialize;
use ts_rs::TS;

pub(crate) use self::holder::{Holder, Setup};
pub use self::plugins::Plugin;
use crate::{
    EVENTS, Event, Files, Source, Switch, handler,
    install::is_ours,
    json::items,
    slots::{Slot, slots},
};

const ID_LENGTH: usize = 8;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "HookListing")]
pub struct Listing {
    /// In the order of [`EVENTS`].
    pub hooks: Vec<Hook>,
    pub permissions: Vec<Permission>,
    pub plugins: Vec<Plugin>,
    pub switch: Switch,
    pub ignored_files: Vec<IgnoredFile>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ListedHook")]
pub struct Hook {
    /// It survives switching, reformatting and changes to other hooks.
    pub id: String,
    pub event: String,
    pub event_title: String,
    pub matcher: Option<String>,
    #[serde(rename = "if")]
    pub condition: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    /// The command with its arguments, or the URL, prompt or tool. Secrets are masked.
    pub command: String,
    /// The client's records show this in place of the command.
    pub status_message: Option<String>,
    pub source: Source,
    /// The plugin, skill or agent that brings it.
    pub owner: Option<String>,
    pub file: PathBuf,
    pub line: usize,
    /// Its own switch, or its plugin's.
    pub enabled: bool,
    /// Why it does not run although it is enabled.
    pub why_idle: Option<String>,
    /// An equal hook, together with which it runs only once.
    pub duplicate_of: Option<String>,
    pub is_ours: bool,
    pub control: Control,
    #[serde(skip)]
    pub(crate) slot: Slot,
    #[serde(skip)]
    pub(crate) plugin: Option<Plugin>,
}

impl Hook {
    pub fn matches(&self, tool: &str) -> bool {
        crate::matcher::matches(self.matcher.as_deref(), tool)
    }

    /// Whether the client means this hook by `name`. It may have filled in a placeholder such as `${CLAUDE_PLUGIN_ROOT}`.
    pub fn is_recorded_as(&self, name: &str) -> bool {
        let mut pieces = self.command.split("${");
        let rest = pieces.next().and_then(|start| name.strip_prefix(start));
        let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece.split_once('}')?.1)?.1));
        self.command == name || self.status_message.as_deref() == Some(name) || rest == Some("")
    }

    /// Whether a block at that stage can be this hook's.
    pub fn runs_at(&self, stage: Stage) -> bool {
        match stage {
            Stage::Call => matches!(self.event.as_str(), "PreToolUse" | "PermissionRequest"),
            Stage::Prompt => self.event.starts_with("UserPrompt"),
            Stage::Result => self.event.starts_with("PostTool"),
            Stage::Stop => self.event.ends_with("Stop"),
        }
    }
}

/// What a hook's switch would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case", tag = "kind", content = "text")]
#[ts(rename = "HookControl")]
pub enum Control {
    /// The action's name, such as "Turn off in every project".
    Action(String),
    /// Why it has none.
    Locked(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "PermissionRule")]
pub struct Permission {
    #[ts(type = r#""deny" | "ask" | "allow""#)]
    pub effect: &'static str,
    pub rule: String,
    pub source: Source,
    pub file: PathBuf,
}

/// A file of which the client uses nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "IgnoredSettingsFile")]
pub struct IgnoredFile {
    pub file: PathBuf,
    pub line: usize,
    pub cause: String,
}

impl Files {
    pub fn list(&self, project: &Project) -> Listing {
        let setup = self.setup(project);
        let mut hooks = self.hooks_in(project, &setup);
        let mut tracked = HashMap::new();
        for hook in hooks.iter_mut().filter(|hook| matches!(hook.source, Source::Project | Source::Local)) {
            let folder = crate::git::folder_of(&hook.file);
            if tracked.entry(folder.to_owned()).or_insert_with(|| self.tracked_in(project, folder)).contains(&hook.file)
            {
                hook.control = action(
                    hook.enabled,
                    &format!("for everyone in {}", Project::name_of(&Project::containing(folder).checkout)),
                );
            }
        }
        let ignored = setup.holders.iter().filter(|holder| holder.is_enabled()).filter_map(|holder| {
            let rejection = holder.file.rejection()?;
            let line = holder.first_line.unwrap_or(rejection.line);
            Some(IgnoredFile { file: rejection.path, line, cause: rejection.cause })
        });
        let (ignored_files, permissions) = (ignored.collect(), permissions(&setup));
        Listing { hooks, permissions, ignored_files, plugins: setup.plugins, switch: setup.switch }
    }

    /// The hooks alone. It is quicker, as it does not ask git which files are everyone's.
    pub fn hooks(&self, project: &Project) -> Vec<Hook> {
        self.hooks_in(project, &self.setup(project))
    }

    pub fn hook(&self, project: &Project, id: &str) -> Result<Hook> {
        let hook = self.hooks(project).into_iter().find(|hook| hook.id == id);
        hook.with_context(|| format!("{} has no hook `{id}`; `tenterhook hooks list` shows the ids", project.name()))
    }

    pub(crate) fn hooks_in(&self, project: &Project, setup: &Setup) -> Vec<Hook> {
        let (mut hooks, mut seen, mut running) = (Vec::new(), HashMap::new(), HashMap::new());
        for holder in &setup.holders {
            let Ok(document) = &holder.file.document else { continue };
            for slot in slots(&document.value) {
                let matcher = slot.matcher.as_deref().filter(|it| *it != "*").unwrap_or_default();
                let what = format!("{} {matcher:?} {}", slot.event, handler::identity(&slot.handler));
                let place = format!("{:?} {:?} {what}", holder.file.source, holder.owner);
                let nth: u32 = *seen.entry(place.clone()).and_modify(|nth| *nth += 1).or_default();
                let id = config::digest(&[place.as_bytes(), &nth.to_le_bytes()])[..ID_LENGTH].to_owned();
                let mut hook = self.describe(project, setup, holder, slot, id);
                if hook.enabled && hook.why_idle.is_none() {
                    // The settings files share one pool, and each plugin has its own.
                    let first = running.entry((holder.owner.clone(), what)).or_insert_with(|| hook.id.clone());
                    hook.duplicate_of = (*first != hook.id).then(|| first.clone());
                }
                hooks.push(hook);
            }
        }
        hooks.sort_by_cached_key(|hook| EVENTS.iter().position(|it| it.name == hook.event).unwrap_or(usize::MAX));
        hooks
    }

    fn describe(&self, project: &Project, setup: &Setup, holder: &Holder, slot: Slot, id: String) -> Hook {
        let (source, enabled) = (holder.file.source, slot.is_on && holder.is_enabled());
        let masked = |text: &str| secrets::mask(text).into_owned();
        let control = match (&holder.plugin, source) {
            (Some(Plugin { decided_by: Source::Managed, .. }), _) | (_, Source::Managed) => {
                Control::Locked("Your organisation's policy sets this hook; ask whoever manages it.".into())
            }
            (Some(plugin), _) => action(enabled, &format!("all of {} in {}", plugin.id, project.name())),
            (_, Source::Skill | Source::Agent) => Control::Locked(format!(
                "It runs only while {} is in use. To change it, edit {}.",
                holder.owner.as_deref().unwrap_or_default(),
                self.dirs.abbreviate(&holder.file.path)
            )),
            (_, Source::User) => action(enabled, "in every project"),
            _ => action(enabled, &format!("in {}", project.name())),
        };
        Hook {
            id,
            event: slot.event.clone(),
            event_title: Event::named(&slot.event).map_or("Never: no such event", |event| event.title).to_owned(),
            matcher: slot.matcher.clone(),
            condition: handler::condition(&slot.handler).map(masked),
            kind: slot.handler["type"].as_str().unwrap_or_default().to_owned(),
            command: masked(&handler::summary(&slot.handler)),
            status_message: slot.handler["statusMessage"].as_str().map(masked),
            source,
            owner: holder.owner.clone(),
            file: holder.file.path.clone(),
            line: holder.line(&slot.pointer),
            enabled,
            why_idle: enabled.then(|| self.why_idle(setup, holder, &slot)).flatten(),
            duplicate_of: None,
            is_ours: is_ours(&slot.handler),
            control,
            slot,
            plugin: holder.plugin.clone(),
        }
    }

    fn why_idle(&self, setup: &Setup, holder: &Holder, slot: &Slot) -> Option<String> {
        let encloses = |pointer: &str| slot.pointer.strip_prefix(pointer).is_some_and(|rest| rest.starts_with('/'));
        let own = |pointer: &str| format!("{pointer}/").starts_with(&format!("{}/", slot.pointer));
        for fault in &holder.file.faults {
            if fault.is_fatal {
                return Some(format!("Claude Code ignores its whole file: {}.", fault.cause));
            }
            // A fault in a group's matcher drops the group.
            if own(&fault.pointer) || encloses(fault.pointer.trim_end_matches("/matcher")) {
                return Some(format!("Claude Code drops it: {}.", fault.cause));
            }
        }
        let is_managed = holder.plugin.as_ref().map_or(holder.file.source, |it| it.decided_by) == Source::Managed;
        let decider = setup.switch.decided_by.as_ref().filter(|_| setup.switch.silences(is_managed))?;
        Some(format!("`{}` in {} turns it off.", decider.key, self.dirs.abbreviate(&decider.file)))
    }
}

fn action(is_on: bool, scope: &str) -> Control {
    Control::Action(format!("Turn {} {scope}", if is_on { "off" } else { "on" }))
}

/// In the order in which they are applied.
fn permissions(setup: &Setup) -> Vec<Permission> {
    let is_managed_only = setup
        .settings()
        .any(|file| file.source == Source::Managed && file.setting("allowManagedPermissionRulesOnly") == true);
    let mut rules = Vec::new();
    for effect in ["deny", "ask", "allow"] {
        for file in setup.settings().filter(|file| !is_managed_only || file.source == Source::Managed) {
            rules.extend(items(&file.setting("permissions")[effect]).iter().filter_map(|rule| {
                let rule = secrets::mask(rule.as_str()?).into_owned();
                Some(Permission { effect, rule, source: file.source, file: file.path.clone() })
            }));
        }
    }
    rules
}
