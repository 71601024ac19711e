//! What a command hook would run, found by reading it and its scripts. Nothing is run.

use std::path::{Path, PathBuf};

use config::Project;
use shell::{Analysis, Command, Start};

use crate::{Files, Hook, handler, list::Setup};

const MAX_SCRIPT_BYTES: u64 = 256 * 1024;
const MAX_SCRIPTS: usize = 8;
const SHELLS: &str = "sh bash dash zsh";
const INTERPRETERS: &str = "sh bash dash zsh python node bun deno tsx ruby perl php pwsh powershell source .";
const EXTENSIONS: &str = "sh bash zsh py js mjs cjs ts mts rb pl php ps1";
/// Wrappers that leave it to `PATH` to find the program. Others, such as `npx`, bring their own.
const PLAIN_WRAPPERS: &str = "sh bash dash zsh env exec command eval trap time timeout nice nohup setsid xargs sudo";
/// Wrappers whose command runs somewhere else.
const REMOTE_WRAPPERS: &str = "docker podman kubectl ssh wsl";

pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// Shell text: the hook's own command, or a script that it leads to.
pub struct Code {
    pub script: Option<PathBuf>,
    pub text: String,
    pub calls: Vec<Call>,
}

pub struct Call {
    pub command: Command,
    /// A runner such as `npx` or `uv run` supplies the program.
    pub is_supplied: bool,
    pub script: Option<Script>,
}

pub struct Script {
    pub path: PathBuf,
    /// It is started by its own name, rather than handed to an interpreter.
    pub is_direct: bool,
    pub is_shell: bool,
    /// Absent if it is missing, large or not text.
    pub text: Option<String>,
    arguments: Vec<String>,
}

impl Script {
    fn run_by(command: &Command, is_supplied: bool) -> Option<Self> {
        let has_extension = |word: &str| word.rsplit_once('.').is_some_and(|(_, end)| is_among(end, EXTENSIONS));
        let program = command.program();
        let family = if program.starts_with("python") { "python" } else { &program };
        let is_shell = is_among(family, SHELLS) || is_among(family, "source .");
        let at = if is_among(family, INTERPRETERS) {
            let mut words = command.argv.iter().enumerate().skip(1);
            let (at, word) = words.find(|(_, word)| {
                let is_path = is_shell && !word.starts_with('-') && word.contains('/');
                is_among(word, "-c -lc -ec -e -m -p -Command test x") || has_extension(word) || is_path
            })?;
            (!word.starts_with('-') && !is_among(word, "test x") && !word.contains("://")).then_some(at)?
        } else {
            (command.argv[0].contains(['/', '\\']) || (is_supplied && has_extension(&program))).then_some(0)?
        };
        let path: PathBuf = command.cwd.join(&command.argv[at]).components().collect();
        path.to_str().filter(|path| shell::is_known(path) && !command.argv[at].contains(['*', '?']))?;
        let text = config::files::read_text(&path, MAX_SCRIPT_BYTES).ok().flatten();
        let is_direct = at == 0 && !is_supplied;
        let mut script = Self { path, is_direct, is_shell, text, arguments: command.argv[at + 1..].to_vec() };
        if at == 0 {
            let by_name = || has_extension(&program) && program.ends_with("sh");
            script.is_shell =
                script.interpreter().map_or_else(by_name, |it| is_among(shell::path::file_name(it), SHELLS));
        }
        Some(script)
    }

    /// The program that its first line names, looking through `env`.
    pub fn interpreter(&self) -> Option<&str> {
        let mut words = self.text.as_ref()?.strip_prefix("#!")?.lines().next()?.split_whitespace();
        let first = words.next()?;
        if first.ends_with("/env") {
            words.find(|word| !word.starts_with('-') && !word.contains('='))
        } else {
            Some(first)
        }
    }
}

/// Where and with what a hook is started.
pub struct Surroundings<'a> {
    pub folder: &'a Path,
    home: &'a Path,
    /// The client's own variables, which it also fills in where `args` has them in braces.
    placeholders: Vec<(String, String)>,
    env: &'a [(String, String)],
}

impl Files {
    pub(crate) fn surroundings<'a>(&'a self, project: &'a Project, setup: &'a Setup, hook: &Hook) -> Surroundings<'a> {
        let mut paths = vec![("CLAUDE_PROJECT_DIR", project.checkout.clone())];
        if let Some(plugin) = &hook.plugin {
            let name = plugin.id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
            let data = self.claude.dir.join("plugins").join("data").join(name);
            paths.extend([("CLAUDE_PLUGIN_ROOT", plugin.root.clone()), ("CLAUDE_PLUGIN_DATA", data)]);
        } else if hook.source == crate::Source::Skill {
            paths.extend(hook.file.parent().map(|skill| ("CLAUDE_PLUGIN_ROOT", skill.to_owned())));
        }
        let placeholders = paths.iter().map(|(name, path)| ((*name).to_owned(), path.display().to_string())).collect();
        Surroundings { folder: &project.checkout, home: &self.dirs.home, placeholders, env: &setup.env }
    }
}

impl Surroundings<'_> {
    pub fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.env.iter().chain(&self.placeholders).map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The program and arguments of a hook that runs with no shell.
    pub fn argv(&self, hook: &Hook) -> Option<Vec<String>> {
        let fill = |word: &str| {
            self.placeholders
                .iter()
                .fold(word.to_owned(), |word, (name, value)| word.replace(&format!("${{{name}}}"), value))
        };
        let (args, program) = (handler::args(&hook.slot.handler)?, hook.slot.handler["command"].as_str()?);
        Some([program].into_iter().chain(args).map(fill).collect())
    }

    pub fn commands(&self, text: &str, cwd: &Path, own: &[(&str, &str)]) -> Vec<Command> {
        let variables: Vec<_> = self.variables().chain(own.iter().copied()).collect();
        Analysis::of_bash(text, Start { cwd, home: self.home, variables: &variables }).commands
    }

    /// The hook's command, then the shell scripts that it leads to. PowerShell is not read.
    pub fn read(&self, hook: &Hook) -> Vec<Code> {
        let handler = &hook.slot.handler;
        let line = match self.argv(hook) {
            Some(argv) => shlex::try_join(argv.iter().map(String::as_str)).ok(),
            None => handler["command"].as_str().filter(|_| handler["shell"] != "powershell").map(quote_placeholders),
        };
        let Some(text) = line.filter(|_| hook.kind == "command") else { return Vec::new() };
        let mut codes = vec![Code { calls: calls(self.commands(&text, self.folder, &[])), script: None, text }];
        let mut next = 0;
        while let Some(code) = codes.get(next).filter(|_| codes.len() <= MAX_SCRIPTS) {
            let is_new = |script: &Script| codes.iter().all(|code| code.script.as_ref() != Some(&script.path));
            let scripts = code.calls.iter().filter_map(|call| Some((call.script.as_ref()?, &call.command.cwd)));
            let found: Vec<_> = scripts
                .filter(|(script, _)| script.is_shell && is_new(script))
                .filter_map(|(script, cwd)| self.read_script(script, cwd))
                .take(MAX_SCRIPTS)
                .collect();
            codes.extend(found);
            next += 1;
        }
        codes
    }

    fn read_script(&self, script: &Script, cwd: &Path) -> Option<Code> {
        let (text, path) = (script.text.clone()?, script.path.to_str()?);
        let numbered = ["1", "2", "3", "4"].into_iter().zip(script.arguments.iter().map(String::as_str));
        let all = script.arguments.join(" ");
        let own: Vec<_> = numbered.chain([("0", path), ("BASH_SOURCE", path), ("@", &all)]).collect();
        Some(Code { calls: calls(self.commands(&text, cwd, &own)), script: Some(script.path.clone()), text })
    }
}

fn calls(commands: Vec<Command>) -> Vec<Call> {
    let mut calls: Vec<Call> = Vec::new();
    for command in commands {
        let wrapper = calls.last().filter(|last| last.command.is_wrapper);
        if wrapper.is_some_and(|wrapper| is_among(&wrapper.command.program(), REMOTE_WRAPPERS)) {
            break;
        }
        let is_supplied = wrapper.is_some_and(|it| it.is_supplied || !is_among(&it.command.program(), PLAIN_WRAPPERS));
        calls.push(Call { script: Script::run_by(&command, is_supplied), is_supplied, command });
    }
    calls
}

/// Puts the client's path variables in double quotes wherever they stand in none.
pub fn quote_placeholders(command: &str) -> String {
    const NAMES: [&str; 4] =
        ["$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}", "$CLAUDE_PLUGIN_ROOT", "${CLAUDE_PLUGIN_ROOT}"];
    let (mut quoted, mut rest, mut open) = (String::new(), command, None);
    while let Some(next) = rest.chars().next() {
        let is_whole = |name: &str, after: &str| {
            name.ends_with('}') || !after.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        };
        let name = NAMES.into_iter().find(|name| rest.strip_prefix(name).is_some_and(|after| is_whole(name, after)));
        if let Some(name) = name.filter(|_| open.is_none()) {
            quoted.extend(["\"", name, "\""]);
            rest = &rest[name.len()..];
            continue;
        }
        match (next, open) {
            ('"' | '\'', None) => open = Some(next),
            _ if open == Some(next) => open = None,
            _ => {}
        }
        let is_escape = next == '\\' && open != Some('\'');
        let (taken, after) = rest.split_at(rest.ceil_char_boundary(if is_escape { 2 } else { 1 }));
        quoted.push_str(taken);
        rest = after;
    }
    quoted
}

impl Call {
    /// The tool's name and its arguments, looking through `python -m` and a version after `@`.
    pub fn tool(&self) -> (String, &[String]) {
        match &self.command.argv[1..] {
            [flag, module, args @ ..] if flag == "-m" => (module.clone(), args),
            args => (self.command.program().split('@').next().unwrap_or_default().to_owned(), args),
        }
    }

    pub fn is_formatter(&self) -> bool {
        let (tool, args) = self.tool();
        is_among(&tool, "prettier black isort gofmt goimports rustfmt clang-format shfmt stylua autopep8 yapf")
            || (is_among(&tool, "ruff biome cargo go deno dprint")
                && args.first().is_some_and(|it| is_among(it, "format fmt")))
    }
}
