//! Samples with their expected results, in a file that a team can commit.
//! The file names hooks and holds no command of its own: only what the settings would run anyway is run.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use config::Project;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Sample, Trial, Verdict};
use crate::{
    Files, Plan, Source,
    json::{Document, items},
};

const KEY: &str = "tests";
/// Stands for the checkout, which is somewhere else on each machine.
const FOLDER: &str = "${CLAUDE_PROJECT_DIR}";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "HookExpectation")]
pub struct Expectation {
    pub name: String,
    pub event: String,
    /// The hook's command as the list shows it.
    pub command: String,
    #[serde(default)]
    pub sample: Sample,
    pub expect: Verdict,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "CheckedExpectation")]
pub struct Checked {
    pub expectation: Expectation,
    pub trial: Trial,
    pub passed: bool,
}

fn map_text(sample: &Sample, change: &dyn Fn(&str) -> String) -> Sample {
    fn walk(value: &mut Value, change: &dyn Fn(&str) -> String) {
        match value {
            Value::String(text) => *text = change(text),
            Value::Array(items) => items.iter_mut().for_each(|item| walk(item, change)),
            Value::Object(members) => members.values_mut().for_each(|member| walk(member, change)),
            _ => {}
        }
    }
    let mut sample = sample.clone();
    sample.0.values_mut().for_each(|value| walk(value, change));
    sample
}

impl Files {
    pub(crate) fn expectations_file(&self, project: &Project) -> PathBuf {
        project.checkout.join(".claude").join("hook-tests.json")
    }

    pub fn expectations(&self, project: &Project) -> Result<Vec<Expectation>> {
        let document = Document::read(&self.expectations_file(project))?;
        let path = document.path.display();
        ensure!(document.text.is_none() || document.value[KEY].is_array(), "{path} must hold a list named `{KEY}`");
        let parse = |(index, test)| {
            let place =
                || format!("{path}, line {}: this test cannot be read", document.line(&format!("/{KEY}/{index}")));
            Expectation::deserialize(test).with_context(place)
        };
        items(&document.value[KEY]).iter().enumerate().map(parse).collect()
    }

    /// Saves what a hook should make of a sample, in place of any earlier test of that name.
    pub fn expect(&self, project: &Project, id: &str, name: &str, sample: &Sample, expect: Verdict) -> Result<Plan> {
        let (hook, mut plan) = (self.hook(project, id)?, Plan::default());
        let sample = super::completed(sample, &hook, &project.checkout)?;
        let masked = map_text(&sample, &|text| secrets::mask(text).into_owned());
        if masked != sample {
            plan.note("A secret in the sample is masked, which may change what the hook makes of it.");
        }
        if matches!(hook.source, Source::User | Source::Local) {
            plan.note("This hook is in your personal settings, so the test fails for anyone who lacks it.");
        }
        let sample = map_text(&masked, &|text| text.replace(&*project.checkout.to_string_lossy(), FOLDER));
        let test = Expectation { name: name.to_owned(), event: hook.event, command: hook.command, sample, expect };
        let mut document = Document::read(&self.expectations_file(project))?;
        match items(&document.value[KEY]).iter().position(|test| test["name"] == name) {
            Some(index) => document.replace(&format!("/{KEY}/{index}"), &serde_json::to_value(test)?)?,
            None => drop(document.push(&[KEY], &serde_json::to_value(test)?)?),
        }
        plan.write(&document.path, document.original, document.text);
        Ok(plan)
    }

    /// Runs every saved test. A hook that is gone, off or ignored by the client counts as not run.
    pub fn try_all(&self, project: &Project) -> Result<Vec<Checked>> {
        let hooks = self.hooks(project);
        let check = |expectation: Expectation| {
            let sample =
                map_text(&expectation.sample, &|text| text.replace(FOLDER, &project.checkout.to_string_lossy()));
            let mut trial = Trial::not_run(format!("No {} hook has this command.", expectation.event));
            // One command may stand under several matchers.
            for hook in hooks.iter().filter(|it| (&it.event, &it.command) == (&expectation.event, &expectation.command))
            {
                trial = match hook.why_idle.clone().or((!hook.enabled).then(|| "It is switched off.".into())) {
                    Some(why) => Trial::not_run(why),
                    None => {
                        self.run_hook(project, hook, &sample).unwrap_or_else(|it| Trial::not_run(format!("{it:#}")))
                    }
                };
                if trial.verdict != Verdict::NotRun {
                    break;
                }
            }
            Checked { passed: trial.verdict == expectation.expect, expectation, trial }
        };
        Ok(self.expectations(project)?.into_iter().map(check).collect())
    }
}
