//! The doctor, over Claude Code's settings and our own.

use std::collections::HashSet;

use ::hooks::{ConnectionState, Finding, Kind};
use anyhow::{Context, Result};
use config::{Project, Settings};

use crate::{App, words};

impl App {
    /// A fault in a file that the places share is told once.
    pub fn findings(&self, places: &[Project]) -> Vec<Finding> {
        let mut findings = self.files().doctor(places, self.own_bridge().as_deref());
        findings.extend(self.own_findings(places));
        findings
    }

    pub(crate) fn finding(&self, place: &Project, id: &str) -> Result<Finding> {
        let found = self.findings(std::slice::from_ref(place)).into_iter().find(|finding| finding.id == id);
        found.with_context(|| format!("there is no finding {id} any more; `tenterhook doctor` lists them"))
    }

    /// What is no fault of the set-up, but explains why nothing happens.
    pub fn remarks(&self, places: &[Project]) -> Vec<String> {
        let (files, mut remarks) = (self.files(), Vec::new());
        if matches!(files.connection(None).state, ConnectionState::NeverInstalled | ConnectionState::Uninstalled) {
            remarks.push("Tenterhook is not connected to Claude Code; `tenterhook install` does that.".to_owned());
        }
        for place in places {
            let (switch, name) = (files.switch(place), self.dirs.abbreviate(&place.checkout));
            if !switch.is_on {
                let until = switch.paused_until.map(|until| format!(" until {}", words::moment(until)));
                remarks.push(format!("Hooks are off in {name}{}.", until.unwrap_or_default()));
            }
            let faults = self.hook_faults(place).into_iter().filter(|_| place.checkout == place.root);
            remarks.extend(faults.map(|it| format!("{} in {name}; see `tenterhook show {}`.", it.title, it.event)));
        }
        remarks
    }

    /// The faults in our own settings.
    pub(super) fn own_findings(&self, places: &[Project]) -> Vec<Finding> {
        let all = [None].into_iter().chain(places.iter().map(Some)).flat_map(|place| self.own_findings_in(place));
        let mut seen = HashSet::new();
        all.filter(|finding| seen.insert(finding.id.clone())).collect()
    }

    fn own_findings_in(&self, place: Option<&Project>) -> Vec<Finding> {
        let project = place.map(|place| Project::containing(&place.checkout));
        let settings = Settings::load(&self.dirs, project.as_ref());
        let unreadable = settings.problems.iter().map(|problem| {
            let cause = format!("Tenterhook cannot read it: {}.", problem.cause);
            let texts = [&cause, "The whole file is ignored, with its rules and checks.", "Correct that line."];
            Finding::new(Kind::OurSettings, &problem.file, problem.line.unwrap_or(1), texts)
        });
        let files: Vec<_> = project.iter().map(Project::team_file).chain([self.dirs.config_file()]).collect();
        let unknown = guard::unknown_names(&settings.guard).into_iter().map(|name| {
            let mention = files.iter().find_map(|file| {
                Some((file, std::fs::read_to_string(file).ok()?.lines().position(|line| line.contains(name))? + 1))
            });
            let (file, line) = mention.unwrap_or((&files[0], 1));
            let problem = format!("The guard has no rule named `{name}`.");
            let texts = [&problem, "What is set for it has no effect.", "Use a name from `tenterhook rules list`."];
            Finding::new(Kind::OurSettings, file, line, texts)
        });
        unreadable.chain(unknown).collect()
    }
}
