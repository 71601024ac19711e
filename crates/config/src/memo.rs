//! Parsing and checking a long settings file takes longer than all the rest of the bridge, so the result is remembered.

use std::{fs, mem};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::{
    Dirs, Project, Settings, Source, files,
    guard::{Glob, Guard, Mode, Pattern, Rule},
    settings::Texts,
    trust,
};

/// Shorter settings parse as quickly as their memo is read.
const WORTH_IT_FROM_BYTES: usize = 1_500;

impl Settings {
    /// The guard's and the checks' settings. The others may be left at their defaults.
    pub fn load_for_hook(dirs: &Dirs, project: &Project) -> Self {
        let texts = Texts::read(dirs, Some(project));
        let Some(source) = describe_source(dirs, project, &texts) else { return Self::of(dirs, Some(project), texts) };
        // The memo can then use the same memory.
        drop(texts);
        let name = format!("settings-{:08x}", crc32fast::hash(project.checkout.as_os_str().as_encoded_bytes()));
        let path = dirs.keyed_state().join(name);
        if let Some(settings) = fs::read(&path).ok().and_then(|memo| unpack(memo.strip_prefix(source.as_bytes())?).ok())
        {
            return settings;
        }
        let texts = Texts::read(dirs, Some(project));
        let source = describe_source(dirs, project, &texts);
        let settings = Self::of(dirs, Some(project), texts);
        if let Some(source) = source.filter(|_| settings.problems.is_empty())
            && let Ok(memo) = pack(source, &settings)
        {
            // Without the memo the next call is only slower.
            let _ = files::write_unsynced(&path, &memo);
        }
        settings
    }
}

/// There may be hundreds of rules, so they are packed. The rest is JSON.
#[derive(Serialize, Deserialize)]
struct PackedRule(#[serde(with = "EveryField")] Rule, Source);

/// Packed fields have no names, so the empty ones cannot be left out.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Rule")]
struct EveryField {
    name: String,
    mode: Mode,
    message: String,
    tools: Vec<Glob>,
    input: Option<Pattern>,
    commands: Vec<String>,
    paths: Vec<Glob>,
    reads: bool,
    new_text: Option<Pattern>,
    file_names: Option<Pattern>,
}

fn pack(source: String, settings: &Settings) -> Result<Vec<u8>> {
    let mut guard = settings.guard.clone();
    let rules = Vec::from_iter(mem::take(&mut guard.rules).into_iter().map(|(rule, from)| PackedRule(rule, from)));
    let rest = serde_json::to_string(&(guard, &settings.checks, settings.awaits_trust))?;
    Ok(postcard::to_extend(&(rules, rest), source.into_bytes())?)
}

fn unpack(memo: &[u8]) -> Result<Settings> {
    let (rules, rest): (Vec<PackedRule>, &str) = postcard::from_bytes(memo)?;
    let (guard, checks, awaits_trust) = serde_json::from_str(rest)?;
    let rules = rules.into_iter().map(|PackedRule(rule, from)| (rule, from)).collect();
    Ok(Settings { guard: Guard { rules, ..guard }, checks, awaits_trust, ..Settings::default() })
}

/// One line for all that the settings follow from. `None` if they are not worth remembering.
fn describe_source(dirs: &Dirs, project: &Project, texts: &Texts) -> Option<String> {
    let [user, team] =
        [texts.user.as_ref().ok()?, texts.team.as_ref().ok()?].map(|text| text.as_deref().unwrap_or_default());
    if user.len() + team.len() < WORTH_IT_FROM_BYTES {
        return None;
    }
    // A repository's file could be made to match a mere checksum.
    let team = (!team.is_empty()).then(|| (crate::digest(&[team.as_bytes()]), trust::is_trusted(dirs, project, team)));
    let checksums = [user.as_bytes(), project.root.as_os_str().as_encoded_bytes()].map(crc32fast::hash);
    Some(format!("{} {} {checksums:?} {team:?}\n", env!("CARGO_PKG_VERSION"), user.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memo_never_outlives_an_edit_or_a_change_of_trust() {
        let home = tempfile::tempdir().unwrap();
        let dirs = Dirs::in_home(home.path());
        let project = Project::containing(&dirs.home.join("shop"));
        let assert_current = || {
            let all_of = |settings: Settings| {
                format!(
                    "{:?}",
                    (serde_json::to_string(&settings.guard), settings.checks, settings.awaits_trust, settings.problems)
                )
            };
            for _ in 0..2 {
                assert_eq!(
                    all_of(Settings::load_for_hook(&dirs, &project)),
                    all_of(Settings::load(&dirs, Some(&project)))
                );
            }
        };
        let rules: String = (0..50).map(|n| format!("[[guard.rules]]\nname = 'r{n}'\nnew_text = 'old{n}'\n")).collect();
        let rules = rules
            + "[[guard.rules]]\nname = 'all'\nmode = 'ask'\nmessage = 'Non, merci'\ntools = ['Bash']\ninput = 'é'\n\
               commands = ['make']\npaths = ['a/**']\nreads = true\nnew_text = 'b'\nfile_names = 'c'\n\
               [[guard.exemptions]]\nrule = 'all'\npaths = ['a/b']\n";
        let team = "[guard]\nwatch_only = true\n[checks.tests]\nenabled = true\ncommand = 'make check'\n";
        for text in [rules.clone(), rules.replace("old", "new"), rules.replace("old7", "(ld7"), rules] {
            files::write_private(&dirs.config_file(), text.as_bytes()).unwrap();
            assert_current();
        }
        files::write_private(&project.team_file(), team.as_bytes()).unwrap();
        assert_current();
        for change in [trust::grant, trust::revoke] {
            change(&dirs, &project, team).unwrap();
            assert_current();
        }
        let [memo] = &Vec::from_iter(dirs.keyed_state().read_dir().unwrap().map(|file| file.unwrap().path()))[..]
        else {
            panic!("there is not exactly one memo")
        };
        let whole = fs::read(memo).unwrap();
        for kept in [0, whole.len() / 2, whole.len() - 1] {
            fs::write(memo, &whole[..kept]).unwrap();
            assert_current();
        }
    }
}
