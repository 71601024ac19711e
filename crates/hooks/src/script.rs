//! The calls and scripts that a command hook leads to.

use std::path::PathBuf;

use shell::{Command, is_among};

const MAX_SCRIPT_BYTES: u64 = 256 * 1024;
const SHELLS: &str = "sh bash dash zsh";
const INTERPRETERS: &str = "sh bash dash zsh python node bun deno tsx ruby perl php pwsh powershell source .";
const EXTENSIONS: &str = "sh bash zsh py js mjs cjs ts mts rb pl php ps1";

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
    pub arguments: Vec<String>,
}

impl Script {
    pub fn run_by(command: &Command, is_supplied: bool) -> Option<Self> {
        let program = command.program();
        let family = if program.starts_with("python") { "python" } else { &program };
        let is_shell = is_among(family, SHELLS) || is_among(family, "source .");
        let at = if is_among(family, INTERPRETERS) {
            script_argument(&command.argv, is_shell)?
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

    pub fn exists(&self) -> bool {
        self.text.is_some() || self.path.exists()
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

fn has_extension(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, end)| is_among(end, EXTENSIONS))
}

/// Where an interpreter's script stands in its command, unless it is given code, a module or a subcommand first.
fn script_argument(argv: &[String], is_shell: bool) -> Option<usize> {
    for (at, word) in argv.iter().enumerate().skip(1) {
        if is_among(word, "-c -lc -ec -e -m -p -Command test x") {
            return None;
        }
        let is_option = word.starts_with('-');
        if has_extension(word) || (is_shell && !is_option && word.contains('/')) {
            return (!is_option && !word.contains("://")).then_some(at);
        }
    }
    None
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
