//! Each cmdlet, under all its names, as the Unix command that does the same.

use crate::{
    Change, Effect, Exposure, programs,
    syntax::Dialect,
    walk::{Stream, Walker},
};

/// Parameters that take no value. Like all parameters they may be shortened.
const SWITCHES: &str = "recurse force whatif confirm verbose raw append nonewline noclobber passthru quiet simplematch \
    casesensitive list notmatch allmatches file directory hidden name usebasicparsing wait unique rf fr a parent";

#[derive(Default)]
struct Parameters<'a> {
    named: Vec<(String, &'a str)>,
    positional: Vec<&'a str>,
}

impl<'a> Parameters<'a> {
    fn parse(args: &'a [String], valued: &str) -> Self {
        let (mut parameters, mut args) = (Self::default(), args.iter());
        while let Some(arg) = args.next() {
            let Some(name) = arg.strip_prefix('-').filter(|name| !name.is_empty()) else {
                parameters.positional.push(arg);
                continue;
            };
            let (name, attached) = name.split_once(':').map_or((name, None), |(name, value)| (name, Some(value)));
            let name = name.to_lowercase();
            let is_switch = name != valued && SWITCHES.split_ascii_whitespace().any(|switch| switch.starts_with(&name));
            let value = attached.or_else(|| if is_switch { None } else { args.next().map(String::as_str) });
            parameters.named.push((name, value.unwrap_or_default()));
        }
        parameters
    }

    fn get(&self, full_name: &str) -> Option<&'a str> {
        self.named
            .iter()
            .filter(|(name, value)| full_name.starts_with(name) && *value != "false")
            .max_by_key(|(name, _)| name.len())
            .map(|(_, value)| *value)
    }

    fn has(&self, full_name: &str) -> bool {
        self.get(full_name).is_some()
    }

    /// The named parameter, or else the next unnamed one.
    fn take(&mut self, full_names: &[&str]) -> Option<&'a str> {
        let named = full_names.iter().find_map(|name| self.get(name).filter(|value| !value.is_empty()));
        named.or_else(|| (!self.positional.is_empty()).then(|| self.positional.remove(0)))
    }

    fn path(&mut self) -> Option<&'a str> {
        self.take(&["path", "literalpath", "filepath"])
    }

    /// All the paths, or with none, those that come through the pipe.
    fn paths(&mut self, stdin: &'a Stream) -> Vec<&'a str> {
        let Some(first) = self.path() else { return stdin.text.lines().collect() };
        std::iter::once(first).chain(self.positional.drain(..)).collect()
    }
}

pub fn run(walker: &mut Walker, argv: &[String], stdin: &Stream) -> Stream {
    let name = programs::name_of(&argv[0]);
    let name = if argv[0].to_lowercase().ends_with(".exe") { "" } else { &name };
    let mut given = Parameters::parse(&argv[1..], if matches!(name, "new-item" | "ni") { "name" } else { "" });
    let mut unix = |command: &[&str], operands: &[&str], stdin: &Stream| {
        let argv: Vec<_> = command.iter().chain(operands).map(|word| (*word).to_owned()).collect();
        programs::run(walker, &argv, stdin)
    };
    match name {
        _ if given.has("whatif") && !given.has("wait") => Stream::unknown(),
        "remove-item" | "ri" | "rm" | "del" | "erase" | "rd" | "rmdir" | ".delete" => {
            let is_recursive = ["recurse", "rf", "fr"].iter().any(|name| given.has(name));
            let is_recursive = is_recursive || given.positional.pop_if(|last| *last == "true").is_some();
            let paths = given.paths(stdin);
            match given.get("include").or(given.get("filter").filter(|filter| !filter.is_empty())) {
                Some(filter) => unix(&["find"], &[paths.first().unwrap_or(&"."), "-name", filter, "-delete"], stdin),
                None => unix(&["rm", if is_recursive { "-r" } else { "-f" }, "--"], &paths, stdin),
            }
        }
        "get-content" | "gc" | "cat" | "type" | "import-csv" | "format-hex" | ".readalltext" | ".readalllines"
        | ".readallbytes" => unix(&["cat", "--"], &given.paths(stdin), stdin),
        "select-string" | "sls" | "findstr" => {
            let flag = if given.has("quiet") { "-qe" } else { "-e" };
            let pattern = given.take(&["pattern"]).unwrap_or_default();
            let is_from_files = stdin.source.is_none() && stdin.text.contains('/');
            let none = Stream::default();
            unix(&["grep", flag, pattern, "--"], &given.paths(if is_from_files { stdin } else { &none }), stdin)
        }
        "set-content" | "sc" | "add-content" | "ac" | "out-file" | "tee-object" | "tee" | "clear-content" | "clc"
        | "new-item" | "ni" | ".writealltext" | ".writealllines" | ".appendalltext" => {
            write(walker, name, &mut given, stdin)
        }
        "copy-item" | "cpi" | "copy" | "cp" | "move-item" | "mi" | "move" | "mv" | "rename-item" | "ren" | "rni" => {
            let target = given.get("destination").or(given.get("newname")).or_else(|| given.positional.pop());
            let mut operands = given.paths(stdin);
            operands.extend(target);
            unix(&[if name.starts_with('c') { "cp" } else { "mv" }, "--"], &operands, stdin)
        }
        "get-childitem" | "gci" | "ls" | "dir" => {
            let root = given.path().unwrap_or(".");
            let filter = given.take(&["include", "filter"]);
            let is_pattern = crate::path::has_wildcard(root) && filter.is_none();
            let depth = if given.has("recurse") { "99" } else { "1" };
            unix(
                &["find", root, "-maxdepth", if is_pattern { "0" } else { depth }],
                &["-name", filter.unwrap_or("*")],
                stdin,
            )
        }
        "get-item" | "gi" | "resolve-path" | "convert-path" => unix(&["realpath"], &given.paths(stdin), stdin),
        "split-path" => unix(&["dirname"], &given.paths(stdin), stdin),
        "join-path" => Stream::of([given.path(), given.take(&["childpath"])].map(Option::unwrap_or_default).join("/")),
        "get-location" | "gl" | "pwd" => unix(&["pwd"], &[], stdin),
        "set-location" | "sl" | "cd" | "chdir" => unix(&["cd"], given.path().as_slice(), stdin),
        "push-location" | "pushd" => unix(&["pushd"], given.path().as_slice(), stdin),
        "pop-location" | "popd" => unix(&["popd"], &[], stdin),
        "test-path" => unix(&["test", "-e"], given.path().as_slice(), stdin),
        "write-output" | "write" | "echo" | "write-host" | "foreach-object" | "foreach" | "%" => {
            Stream { text: argv[1..].join("\n") + "\n", source: None }
        }
        "where-object" | "where" | "?" | "select-object" | "select" => unix(&["head"], &[], stdin),
        "sort-object" | "sort" | "out-string" => stdin.clone(),
        "measure-object" | "measure" | "out-null" => {
            walker.consume_input(&Exposure::Measured);
            Stream::unknown()
        }
        "invoke-webrequest" | "iwr" | "invoke-restmethod" | "irm" | "curl" | "wget" | ".downloadstring" => {
            let upload = given.get("infile").map(|file| ["-T", file]).into_iter().flatten();
            let options: Vec<_> =
                upload.chain(given.get("outfile").map(|file| ["-o", file]).into_iter().flatten()).collect();
            unix(&["curl"], &options, stdin)
        }
        "invoke-expression" | "iex" | ".create" => {
            let script = if argv.len() > 1 { given.take(&["command"]).unwrap_or_default() } else { &stdin.text };
            walker.script(script, Dialect::PowerShell, &Stream::unknown())
        }
        "format-volume" | "clear-disk" | "initialize-disk" | "remove-partition" | "format" => {
            walker.effect(Effect::EraseDisk);
            Stream::unknown()
        }
        _ if name.ends_with(".ps1") => {
            let script = walker.contents(&argv[0]).unwrap_or_default();
            walker.script(&script.text, Dialect::PowerShell, stdin).transformed()
        }
        _ => programs::run(walker, argv, stdin),
    }
}

fn write(walker: &mut Walker, name: &str, given: &mut Parameters, stdin: &Stream) -> Stream {
    let creates = matches!(name, "new-item" | "ni");
    if creates && given.get("itemtype").is_some_and(|kind| kind.eq_ignore_ascii_case("directory")) {
        return Stream::unknown();
    }
    let named = given.get("name").filter(|_| creates);
    let file = [given.path(), named].into_iter().flatten().collect::<Vec<_>>().join("/");
    let content = match given.take(&["value", "inputobject"]) {
        Some(value) => Stream::of(value),
        None if creates => Stream::default(),
        None => stdin.clone(),
    };
    let change = match name {
        "add-content" | "ac" | ".appendalltext" => Change::Append,
        _ if given.has("append") => Change::Append,
        _ if given.has("noclobber") || (creates && !given.has("force")) => Change::CreateIfMissing,
        _ => Change::Replace,
    };
    walker.write(&file, change, &content);
    content
}
