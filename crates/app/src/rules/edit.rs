//! Changing the guard's settings.

use anyhow::{Context, Result, anyhow, bail, ensure};
use config::{
    edit::{Draft, Scope},
    guard::{Exemption, Guard, Mode, Rule},
};
use serde::Deserialize;
use ts_rs::TS;

use crate::{App, settings::ConfigChange};

const RULES: &[&str] = &["guard", "rules"];
const EXEMPTIONS: &[&str] = &["guard", "exemptions"];

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "edit", rename_all = "snake_case")]
pub enum GuardEdit {
    /// Never loosens anything: the strictest rule decides, and the name must be new.
    AddRule {
        rule: Rule,
    },
    /// Of the rule with the same name.
    ReplaceRule {
        rule: Rule,
    },
    /// With the mode and the exemptions that the same scope has for it.
    RemoveRule {
        name: String,
    },
    /// No mode takes the choice back.
    SetMode {
        name: String,
        mode: Option<Mode>,
    },
    WatchOnly {
        on: bool,
    },
    Exempt {
        exemption: Exemption,
    },
    RemoveExemption {
        id: String,
    },
}

impl App {
    pub fn edit_guard(
        &self,
        project: Option<String>,
        scope: Scope,
        edit: GuardEdit,
        dry_run: bool,
    ) -> Result<ConfigChange> {
        self.edit_config(scope, project.as_deref(), dry_run, |draft| {
            let settings = self.settings(project.as_deref());
            // A broken file hides its rules, which would make any other complaint a false one.
            match settings.problems.iter().find(|problem| problem.file == draft.file) {
                Some(problem) => bail!("{problem}"),
                None => apply(edit, draft, scope, &settings.guard),
            }
        })
    }

    /// The edit that removes the rule or the exemption that is listed under this name or id, and the scope that has it.
    pub fn guard_removal(&self, project: &str, listed: &str) -> Result<(Scope, GuardEdit)> {
        let Guard { rules, exemptions, .. } = self.settings(Some(project)).guard;
        let rule = rules.into_iter().rfind(|(rule, _)| rule.name == listed);
        let exemption = exemptions.into_iter().rfind(|(exemption, _)| exemption.id() == listed);
        let found = rule
            .map(|(rule, source)| (source, GuardEdit::RemoveRule { name: rule.name }))
            .or(exemption.map(|(_, source)| (source, GuardEdit::RemoveExemption { id: listed.to_owned() })));
        let (source, edit) = found.with_context(|| match guard::BUILT_IN.iter().any(|rule| rule.name == listed) {
            true => format!("`{listed}` is built in; switch it off with `tenterhook rules mode {listed} off`"),
            false => format!("there is no rule or exception `{listed}` here; `tenterhook rules` lists them"),
        })?;
        let scope = match source {
            config::Source::User => Scope::User,
            config::Source::Project => Scope::Project,
            config::Source::Team | config::Source::UntrustedTeam => Scope::Team,
        };
        Ok((scope, edit))
    }
}

fn apply(edit: GuardEdit, draft: &mut Draft, scope: Scope, settings: &Guard) -> Result<()> {
    match edit {
        GuardEdit::AddRule { rule } => {
            guard::validate(&rule, settings)?;
            draft.push(RULES, &rule)
        }
        GuardEdit::ReplaceRule { rule } => {
            rule.validate().map_err(|cause| anyhow!(cause))?;
            remove_rule(draft, &rule.name)?;
            draft.push(RULES, &rule)
        }
        GuardEdit::RemoveRule { name } => {
            remove_rule(draft, &name)?;
            draft.remove_where(EXEMPTIONS, |exemption: &Exemption| exemption.rule == name).map(drop)
        }
        GuardEdit::SetMode { name, mode: None } => draft.unset(&["guard", "modes", &name]),
        GuardEdit::SetMode { name, mode: Some(mode) } => {
            ensure_known(&name, settings)?;
            draft.set(&["guard", "modes", &name], &mode)
        }
        // A project says `false` aloud, since it may have to override the default.
        GuardEdit::WatchOnly { on: false } if scope == Scope::User => draft.unset(&["guard", "watch_only"]),
        GuardEdit::WatchOnly { on } => draft.set(&["guard", "watch_only"], &on),
        GuardEdit::Exempt { exemption } => {
            ensure_known(&exemption.rule, settings)?;
            exemption.validate().map_err(|cause| anyhow!(cause))?;
            draft.remove_where(EXEMPTIONS, |old: &Exemption| old.id() == exemption.id())?;
            draft.push(EXEMPTIONS, &exemption)
        }
        GuardEdit::RemoveExemption { id } => {
            draft.remove_where(EXEMPTIONS, |exemption: &Exemption| exemption.id() == id).map(drop)
        }
    }
}

fn remove_rule(draft: &mut Draft, name: &str) -> Result<()> {
    let removed = draft.remove_where(RULES, |rule: &Rule| rule.name == name)?;
    ensure!(removed > 0, "{} has no rule named `{name}`", draft.file.display());
    draft.unset(&["guard", "modes", name])
}

pub(super) fn ensure_known(name: &str, settings: &Guard) -> Result<()> {
    let is_known = guard::BUILT_IN.iter().any(|rule| rule.name == name)
        || settings.rules.iter().any(|(rule, _)| rule.name == name);
    ensure!(is_known, "there is no rule named `{name}` here; `tenterhook rules` lists them");
    Ok(())
}
