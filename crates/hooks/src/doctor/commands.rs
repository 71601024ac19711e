//! Faults in what a command hook runs. Where reading cannot tell, nothing is reported.

use std::path::Path;

use shell::{Operator, is_among};

use super::{
    Doctor, Finding, Kind,
    misuse::{endless_stop, idle_formatter},
    remedy::Remedy,
    settings::edit_of,
    when_it_fails,
};
use crate::{
    Event, Hook,
    json::pointer,
    script::{Call, Code, Script},
    surroundings::{Surroundings, quote_placeholders},
};

const BUILT_IN: &str = ". : [ [[ (( alias bg break builtin caller cd command compgen continue declare dirs disown echo eval \
    exec exit export false fg getopts hash jobs kill let local mapfile popd printf pushd pwd read readarray readonly return \
    set setopt shift shopt source test time times trap true type typeset ulimit umask unalias unset wait";
const OF_ONE_SYSTEM: &str = "osascript afplay say open pbcopy terminal-notifier notify-send paplay aplay xdg-open xclip \
    powershell cmd cygpath wslpath md5 md5sum gtimeout timeout gdate shasum sha256sum";
/// Names that are programs for sure, rather than functions from a file that the script loads.
const WELL_KNOWN: &str = "jq yq python python3 node npx bun uv curl";

impl Doctor<'_> {
    pub(super) fn examine_command(&mut self, hook: &Hook, surroundings: &Surroundings<'_>, codes: &[Code]) {
        self.examine_quoting(hook, surroundings);
        let has_own_path = surroundings.variables().any(|(name, _)| name == "PATH")
            || codes
                .iter()
                .any(|code| sets(&code.text, "PATH") || code.text.contains("activate") || code.text.contains("nvm"));
        for code in codes {
            for (index, call) in code.calls.iter().enumerate() {
                let others = alternatives(&code.calls, index);
                let is_optional = !others.is_empty();
                let is_spare = others.iter().any(|other| self.may_run(other));
                if let Some(script) = call.script.as_ref().filter(|script| !is_spare || script.exists()) {
                    self.examine_script(hook, codes, call, script);
                }
                if !is_optional && !has_own_path {
                    self.examine_program(hook, codes, code, call);
                }
                let is_fed = index.checked_sub(1).is_some_and(|before| code.calls[before].command.program() == "xargs");
                self.findings
                    .extend(endless_stop(hook, codes, call).or_else(|| idle_formatter(hook, call).filter(|_| !is_fed)));
            }
        }
    }

    fn may_run(&mut self, call: &Call) -> bool {
        let name = &call.command.argv[0];
        call.script.as_ref().is_none_or(Script::exists)
            && (call.is_supplied || name.contains(['/', '\\']) || !shell::is_known(name) || self.is_installed(name))
    }

    fn is_installed(&mut self, name: &str) -> bool {
        *self.programs.entry(name.to_owned()).or_insert_with(|| self.files.find_program(name).is_some())
    }

    fn examine_quoting(&mut self, hook: &Hook, surroundings: &Surroundings<'_>) {
        let handler = &hook.slot.handler;
        let is_shell = handler.get("args").is_none() && handler["shell"] != "powershell";
        let Some(command) = handler["command"].as_str().filter(|_| is_shell) else { return };
        let spaced = surroundings.variables().find(|(name, value)| value.contains(' ') && command.contains(name));
        let Some((name, _)) = spaced else { return };
        let quoted = quote_placeholders(command);
        let words = |line| surroundings.commands(line, surroundings.folder, &[]);
        if quoted != command && words(&quoted) != words(command) {
            let problem = format!("`${name}` is not in quotes, and the path has a space, so the shell cuts it in two.");
            let finding = Finding::about(
                hook,
                Kind::UnquotedPath,
                [&problem, when_it_fails(hook), &format!("Write `{quoted}`.")],
            );
            self.findings.push(finding.with(edit_of(hook, pointer(&hook.slot.pointer, "command"), command, &quoted)));
        }
    }

    fn examine_script(&mut self, hook: &Hook, codes: &[Code], call: &Call, script: &Script) {
        let (path, name) = (&script.path, self.files.dirs.abbreviate(&script.path));
        let report =
            |kind, problem: String, fix: &str| Finding::about(hook, kind, [&problem, when_it_fails(hook), fix]);
        // Git Bash has paths of its own, such as /usr/bin, and finds a program without its extension.
        if cfg!(windows)
            && (script.exists() || which::which(path).is_ok() || call.command.argv.iter().any(|it| it.starts_with('/')))
        {
            return;
        }
        if !script.exists() {
            if !is_probed(codes, &path.file_name().unwrap_or_default().to_string_lossy()) {
                let blocks = call.command.program().starts_with("python")
                    && Event::named(&hook.event).is_some_and(|it| it.can_block);
                let consequence = if blocks {
                    "Python then exits with 2, so the hook blocks every time."
                } else {
                    when_it_fails(hook)
                };
                let fix = "Restore the file, correct the path, or switch the hook off.";
                self.findings.push(Finding::about(
                    hook,
                    Kind::MissingScript,
                    [&format!("{name} does not exist."), consequence, fix],
                ));
            }
            return;
        }
        // A plugin's files are its author's to change.
        let mend = |remedy| Some(remedy).filter(|_| hook.plugin.is_none());
        if script.is_direct && which::which(path).is_err() {
            let finding = report(Kind::NotExecutable, format!("{name} is not executable."), "Run `chmod +x` on it.");
            self.findings.push(finding.with(mend(Remedy::MakeExecutable(path.clone())).filter(|_| path.is_file())));
        }
        let first_line = script.text.as_deref().and_then(|text| text.split('\n').next()).unwrap_or_default();
        if first_line.ends_with('\r') && (script.is_shell || (script.is_direct && first_line.starts_with("#!"))) {
            let finding = report(
                Kind::CarriageReturns,
                format!("{name} has Windows line endings (CRLF)."),
                "Save it with LF line endings.",
            );
            self.findings.push(finding.with(mend(Remedy::UseLineFeeds(path.clone()))));
        }
        let Some(interpreter) = script.interpreter().filter(|_| script.is_direct) else { return };
        let is_found =
            if interpreter.contains('/') { Path::new(interpreter).exists() } else { self.is_installed(interpreter) };
        if !is_found {
            let problem = format!("{name} needs `{interpreter}`, which is not installed.");
            self.findings.push(report(
                Kind::MissingInterpreter,
                problem,
                "Install it, or change the script's first line.",
            ));
        }
    }

    fn examine_program(&mut self, hook: &Hook, codes: &[Code], code: &Code, call: &Call) {
        let name = &call.command.argv[0];
        let mentions = |word: &str| codes.iter().any(|code| code.text.contains(word));
        let loads_code =
            || codes.iter().flat_map(|code| &code.calls).any(|it| is_among(&it.command.argv[0], "source . eval"));
        let is_no_program = call.is_supplied
            || !shell::is_known(name)
            || name.is_empty()
            || name.contains(['\\', '='])
            || is_among(name, BUILT_IN);
        // A script that is started by its path has been looked at; an interpreter has not.
        let is_at_its_path = || {
            let path = call.command.cwd.join(name);
            call.script.as_ref().is_none_or(|script| script.is_direct) || cfg!(windows) || path.exists()
        };
        if is_no_program {
            return;
        }
        let is_found = if name.contains('/') { is_at_its_path() } else { self.is_installed(name) };
        if is_found {
            return;
        }
        let may_never_run = is_probed(codes, name)
            || (is_among(&call.command.program(), OF_ONE_SYSTEM) && (mentions("uname") || mentions("OSTYPE")))
            || (call.is_formatter() && mentions("esac"));
        if may_never_run || mentions(&format!("{name}()")) || (loads_code() && !is_among(name, WELL_KNOWN)) {
            return;
        }
        let caller = code.script.as_ref().map_or("The hook".into(), |script| self.files.dirs.abbreviate(script));
        let kind = if call.script.is_some() { Kind::MissingInterpreter } else { Kind::MissingProgram };
        let problem = format!("{caller} needs `{name}`, which is not installed.");
        let fix = format!("Install `{name}`, or call it by its full path.");
        self.findings.push(Finding::about(hook, kind, [&problem, when_it_fails(hook), &fix]));
    }
}

fn sets(text: &str, variable: &str) -> bool {
    text.split(|c: char| c.is_whitespace() || c == ';')
        .any(|word| word.split_once('=').is_some_and(|(name, _)| name == variable))
}

/// Whether the hook looks for a program or file before it relies on it.
fn is_probed(codes: &[Code], name: &str) -> bool {
    codes.iter().flat_map(|code| &code.calls).any(|Call { command, .. }| {
        let is_probe = is_among(&command.argv[0], "command which type hash test [ [[") && !command.is_wrapper;
        is_probe && command.argv[1..].iter().any(|word| shell::path::file_name(word) == name)
    })
}

/// The other ways to do the same job, as in `pwsh x.ps1 || ./x.sh`.
fn alternatives(calls: &[Call], index: usize) -> Vec<&Call> {
    let is_pair = |pair: &&[Call]| {
        pair[0].command.followed_by == Operator::Or
            && pair.iter().all(|call| !is_among(&call.command.argv[0], BUILT_IN))
    };
    let pairs = calls[index.saturating_sub(1)..calls.len().min(index + 2)].windows(2).filter(is_pair);
    pairs.flatten().filter(|call| !std::ptr::eq(*call, &calls[index])).collect()
}
