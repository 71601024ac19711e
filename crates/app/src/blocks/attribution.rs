//! The client names a blocking hook by its command alone.

use std::{collections::HashMap, path::Path};

use ::hooks::Hook;
use config::Project;
use journal::{Block, Blocker, Event, Stage, What};

use crate::App;

/// Finds the settings file that a blocking hook comes from. It reads a folder's hooks once, at its first such block.
#[derive(Default)]
pub(crate) struct Attribution {
    hooks: HashMap<String, Vec<Hook>>,
}

impl Attribution {
    pub fn name_file(&mut self, app: &App, event: &mut Event) {
        let What::Blocked(Block { by: Blocker::Hook { command, file: file @ None, plugin }, stage, .. }) =
            &mut event.what
        else {
            return;
        };
        let Some(checkout) = event.origin.checkout().filter(|_| command.is_some() || plugin.is_some()) else { return };
        // A client that was started in a subfolder reads the settings there.
        *file = [checkout].into_iter().chain(event.origin.cwd.as_deref()).find_map(|folder| {
            let hooks = self.hooks.entry(folder.to_owned()).or_insert_with(|| {
                app.files().list(&Project { checkout: folder.into(), ..Project::containing(Path::new(checkout)) }).hooks
            });
            let is_it = |hook: &&Hook| match plugin {
                Some(plugin) => hook.owner.as_ref() == Some(plugin),
                None => command.as_deref().is_some_and(|command| is_shown_as(hook, command)),
            };
            let found = hooks.iter().filter(|hook| runs_at(hook, *stage)).filter(is_it);
            found.min_by_key(|hook| !hook.enabled).map(|hook| app.dirs.abbreviate(&hook.file))
        });
    }
}

fn runs_at(hook: &Hook, stage: Stage) -> bool {
    match stage {
        Stage::Call => matches!(hook.event.as_str(), "PreToolUse" | "PermissionRequest"),
        Stage::Prompt => hook.event.starts_with("UserPrompt"),
        Stage::Result => hook.event.starts_with("PostTool"),
        Stage::Stop => hook.event.ends_with("Stop"),
    }
}

/// The client may have filled in a placeholder such as `${CLAUDE_PROJECT_DIR}`.
fn is_shown_as(hook: &Hook, shown: &str) -> bool {
    let mut pieces = hook.command.split("${");
    let rest = pieces.next().and_then(|start| shown.strip_prefix(start));
    let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece.split_once('}')?.1)?.1));
    hook.command == shown || hook.status_message.as_deref() == Some(shown) || rest == Some("")
}
