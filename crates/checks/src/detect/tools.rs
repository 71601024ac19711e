//! Formatters, linters and type checkers.

use std::path::{Path, PathBuf};

use config::{
    Project,
    checks::CheckName::{self, Format, Lint, Typecheck},
};

use super::{
    PYTHON, SCRIPTS,
    folder::{Folder, Sign},
    has_extension,
};
use crate::job::{self, Job};

struct Tool {
    check: CheckName,
    line: &'static str,
    extensions: &'static [&'static str],
    signs: &'static [Sign],
}

const PYTHON_SETTINGS: &str = "{pyproject.toml,setup.cfg,requirements*.txt,.pre-commit-config.yaml}";
const RUFF_SETTINGS: &str = "{ruff.toml,.ruff.toml}";
const RUFF: &[Sign] = &[(RUFF_SETTINGS, ""), (PYTHON_SETTINGS, "ruff")];
const RUFF_FORMAT: &str = "ruff format --force-exclude {file}";
const BIOME: &[Sign] = &[("{biome.json,biome.jsonc}", ""), ("package.json", "@biomejs/biome")];
const BIOME_FILES: &[&str] = &[SCRIPTS, "json jsonc css graphql gql"];
const TYPESCRIPT: &[&str] = &["ts tsx mts cts"];
const CARGO: &[Sign] = &[("Cargo.toml", "")];
const GO: &[Sign] = &[("go.mod", "")];

/// Within one folder, the first that fits wins.
const TOOLS: &[Tool] = &[
    Tool {
        check: Format,
        line: "biome format --write --no-errors-on-unmatched --files-ignore-unknown=true {file}",
        extensions: BIOME_FILES,
        signs: BIOME,
    },
    Tool {
        check: Format,
        line: "prettier --write --ignore-unknown {file}",
        extensions: &[SCRIPTS, "json jsonc json5 css scss less html md mdx markdown yaml yml graphql gql hbs"],
        signs: &[("{.prettierrc*,prettier.config.*}", ""), ("package.json", "\"prettier\"")],
    },
    // Many projects lint with ruff and format with black.
    Tool {
        check: Format,
        line: RUFF_FORMAT,
        extensions: &[PYTHON],
        signs: &[(RUFF_SETTINGS, "[format]"), (PYTHON_SETTINGS, "tool.ruff.format"), (PYTHON_SETTINGS, "ruff-format")],
    },
    Tool { check: Format, line: "black --quiet {file}", extensions: &["py pyi"], signs: &[(PYTHON_SETTINGS, "black")] },
    Tool { check: Format, line: RUFF_FORMAT, extensions: &[PYTHON], signs: RUFF },
    Tool { check: Format, line: "gofmt -w {file}", extensions: &["go"], signs: GO },
    Tool { check: Format, line: "rustfmt", extensions: &["rs"], signs: CARGO },
    Tool {
        check: Lint,
        line: "eslint --fix --quiet {file}",
        extensions: &[SCRIPTS],
        signs: &[("{eslint.config.*,.eslintrc*}", ""), ("package.json", "\"eslintConfig\"")],
    },
    Tool {
        check: Lint,
        line: "biome lint --reporter=github --diagnostic-level=error --no-errors-on-unmatched --files-ignore-unknown=true {file}",
        extensions: BIOME_FILES,
        signs: BIOME,
    },
    // With --fix, an import would be removed before the next edit could use it.
    Tool {
        check: Lint,
        line: "ruff check --no-fix --force-exclude --quiet --output-format=concise {file}",
        extensions: &[PYTHON],
        signs: RUFF,
    },
    Tool { check: Lint, line: "go vet", extensions: &["go"], signs: GO },
    Tool {
        check: Lint,
        line: "cargo clippy --quiet --all-targets --message-format=short",
        extensions: &["rs"],
        signs: CARGO,
    },
    Tool {
        check: Typecheck,
        line: "vue-tsc --noEmit --pretty false",
        extensions: &["vue", TYPESCRIPT[0]],
        signs: &[("package.json", "\"vue-tsc\"")],
    },
    Tool {
        check: Typecheck,
        line: "tsc --noEmit --pretty false",
        extensions: TYPESCRIPT,
        signs: &[("tsconfig.json", "")],
    },
    Tool {
        check: Typecheck,
        line: "mypy --no-error-summary {file}",
        extensions: &["py pyi"],
        signs: &[("{mypy.ini,.mypy.ini}", ""), (PYTHON_SETTINGS, "mypy")],
    },
    Tool {
        check: Typecheck,
        line: "cargo check --quiet --all-targets --message-format=short",
        extensions: &["rs"],
        signs: CARGO,
    },
];

/// Nothing for a file that none of the project's tools supports.
pub fn for_file(check: CheckName, file: &Path, project: &Project) -> Vec<Job> {
    let tools: Vec<_> =
        TOOLS.iter().filter(|tool| tool.check == check && has_extension(file, tool.extensions)).collect();
    if tools.is_empty() {
        return Vec::new();
    }
    let folders = Folder::around(file, &project.checkout);
    let named = folders.iter().enumerate().find_map(|(depth, folder)| {
        let mut in_use = tools.iter().filter(|tool| !is_switched_off(tool, folder));
        in_use.find_map(|tool| Some((*tool, depth, folder.find(tool.signs)?)))
    });
    // Python's tools need no settings, so being in the project's own environment is the only sign.
    let installed = || {
        tools.iter().filter(|_| has_extension(file, &[PYTHON])).find_map(|tool| {
            let program = job::installed_in_project(program_of(tool), file.parent()?, project)?;
            Some((*tool, folders.iter().position(|folder| program.starts_with(&folder.path))?, program))
        })
    };
    named.or_else(installed).map(|(tool, depth, found_in)| jobs(tool, &folders, depth, found_in)).unwrap_or_default()
}

fn program_of(tool: &Tool) -> &'static str {
    tool.line.split(' ').next().unwrap_or_default()
}

fn is_switched_off(tool: &Tool, folder: &Folder) -> bool {
    let part = if tool.check == Format { "formatter" } else { "linter" };
    program_of(tool) == "biome" && folder.json("biome.json")[part]["enabled"] == false
}

/// `depth` is the place among `folders` of the one where the tool was found.
fn jobs(tool: &Tool, folders: &[Folder], depth: usize, found_in: PathBuf) -> Vec<Job> {
    let (nearest, package) = (&folders[0], &folders[depth]);
    let job = |line: String, folder: &Folder| Job {
        line,
        option: None,
        folder: folder.path.clone(),
        found_in: Some(found_in.clone()),
    };
    let line = tool.line.to_owned();
    match program_of(tool) {
        // Prettier reads only the current folder's ignore file.
        "prettier" => vec![job(line, folders.iter().find(|folder| folder.has(".prettierignore")).unwrap_or(package))],
        // Reading from its input, rustfmt looks for its settings from the current folder up.
        "rustfmt" => vec![job(format!("{line} --edition {}", edition(&folders[depth..])), nearest)],
        "black" => vec![Job { option: black_exclusions(package), ..job(line, package) }],
        "go" => vec![job(line, nearest)],
        "tsc" | "vue-tsc" => {
            typescript_projects(package).map(|name| job(format!("{line} -p {name}"), package)).collect()
        }
        _ => vec![job(line, package)],
    }
}

/// Black formats a file that it is given by name even if the project excludes it, unless it is forced not to.
fn black_exclusions(package: &Folder) -> Option<String> {
    let manifest: toml::Table = package.text("pyproject.toml").parse().ok()?;
    let settings = manifest.get("tool")?.get("black")?;
    let patterns =
        ["exclude", "extend-exclude", "force-exclude"].into_iter().filter_map(|key| settings.get(key)?.as_str());
    // As black reads them: a pattern of several lines is verbose.
    let groups = patterns.filter(|pattern| !pattern.is_empty()).map(|pattern| {
        match pattern.contains('\n') || pattern.starts_with("(?x)") {
            true => format!("(?x:{}\n)", pattern.trim_start().trim_start_matches("(?x)")),
            false => format!("(?-x:{pattern})"),
        }
    });
    groups.reduce(|all, group| format!("{all}|{group}")).map(|all| format!("--force-exclude={all}"))
}

/// `folders` start at the crate's own.
fn edition(folders: &[Folder]) -> u16 {
    let mut manifests = folders.iter().filter_map(|folder| folder.text("Cargo.toml").parse::<toml::Table>().ok());
    let of = |table: &toml::Value| table.get("package")?.get("edition").cloned();
    let own = manifests.clone().next().and_then(|manifest| of(&manifest.into()));
    let edition = match own {
        Some(toml::Value::Table(_inherited)) => manifests.find_map(|manifest| of(manifest.get("workspace")?)),
        own => own,
    };
    edition.and_then(|edition| edition.as_str()?.parse().ok()).unwrap_or(2015)
}

/// Vite's and Angular's `tsconfig.json` holds no files and only refers to its neighbours: alone it would always pass.
fn typescript_projects(package: &Folder) -> impl Iterator<Item = &str> {
    let settings: String = package.text("tsconfig.json").split_whitespace().collect();
    let only_refers = settings.contains("\"files\":[]") && !settings.contains("\"include\":[\"");
    package.names().filter(move |name| match name.strip_prefix("tsconfig.") {
        Some("json") => !only_refers,
        Some(_) => only_refers && settings.contains(&format!("\"path\":\"./{name}\"")),
        None => false,
    })
}
