//! Programs that search and rewrite text.

use super::{keep, read_all, table::Lines};
use crate::{
    Change, Exposure, UNKNOWN,
    options::{Options, is_among},
    walk::{Stream, Walker},
};

/// The operands, less the first if that is the script or pattern because none of `instead` was given.
fn files<'a>(options: &'a Options, instead: &str) -> &'a [&'a str] {
    options.operands.get(usize::from(!options.has(instead))..).unwrap_or_default()
}

pub fn grep(walker: &mut Walker, name: &str, args: &[String], stdin: &Stream) -> Stream {
    const VALUED: &str = "-e -f -m -A -B -C -M -T -d -g -j -t --regexp --file --max-count --max-columns --sort \
        --context --after-context --before-context --include --exclude --exclude-dir \
        --glob --iglob --type --type-not --ignore --max-depth";
    let options = Options::parse(args, VALUED);
    let is_quiet = options.has("-q -c -l --quiet --silent --count --files --files-with-matches --files-without-match")
        || (options.has("-L") && name != "rg");
    let pattern = options.value("-e --regexp").or(options.operands.first().copied()).unwrap_or_default();
    let exposure = match is_quiet {
        true => Exposure::Measured,
        false if options.has("-o --only-matching") && matches_only_names(pattern) => Exposure::Names,
        false => Exposure::Searched,
    };
    let files = files(&options, "-e -f --regexp --file --files");
    for glob in options.values("-g --glob --iglob --include").filter(|glob| !glob.starts_with('!')) {
        walker.read(&format!("{}/**/{glob}", files.first().unwrap_or(&".")), exposure.clone());
    }
    let input = read_all(walker, files, exposure, stdin);
    if options.has("-l --files-with-matches") && (name == "rg" || options.has("-r -R")) {
        return Stream::of(format!("{}/**/*{UNKNOWN}\n", files.first().unwrap_or(&".")));
    }
    let lines = if options.has("-v --invert-match") { Lines::All } else { Lines::Some };
    keep(input, if is_quiet || options.has("-o") { Lines::Changed } else { lines })
}

/// Such as `^[A-Z_]+=`, which cannot reach past the `=`.
fn matches_only_names(pattern: &str) -> bool {
    let name = pattern.trim_end_matches('=').replace("[^=]", "").replace("[^#=]", "");
    name.strip_prefix('^').is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || "_-[]*+\\".contains(c)))
        && !name.contains("\\S")
}

/// What the `s/old/new/` and `a text` commands of a script put in.
pub fn replacements(script: &str) -> Stream {
    let added = script.split([';', '\n']).filter_map(|command| {
        let command = command.trim_start_matches(|c: char| c.is_ascii_digit() || " ,$".contains(c));
        let command = command.strip_prefix('/').and_then(|rest| rest.split_once('/')).map_or(command, |(_, rest)| rest);
        let Some(rest) = command.strip_prefix('s') else { return command.strip_prefix(['a', 'i', 'c']) };
        rest.split(rest.chars().next()?).nth(2)
    });
    Stream::of(added.map(|text| format!("{UNKNOWN}{text}{UNKNOWN}")).collect::<String>() + &UNKNOWN.to_string())
}

pub fn sed(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    // The suffix for backups is attached to `-i`, or on BSD is the next word.
    let is_suffix = |at: usize| at > 0 && args[at - 1] == "-i" && (args[at].is_empty() || args[at].starts_with('.'));
    let args = (0..args.len()).filter(|at| !is_suffix(*at) || at + 1 == args.len()).map(|at| args[at].as_str());
    let args: Vec<_> = args.map(|arg| if arg.starts_with("-i.") { "-i" } else { arg }.to_owned()).collect();
    let options = Options::parse(&args, "-e -f -l --expression --file");
    let files = files(&options, "-e -f --expression --file");
    let mut scripts: Vec<_> = options.values("-e --expression").collect();
    scripts.extend(&options.operands[..options.operands.len() - files.len()]);
    let script = scripts.join("\n");
    if options.has("-i -I --in-place") {
        return edit(walker, files, &replacements(&script));
    }
    let hides_values = ["s/=.*/", "s/=.*$/"].iter().any(|start| script.starts_with(start)) && !script.contains('&');
    read_all(walker, files, if hides_values { Exposure::Names } else { Exposure::Printed }, stdin).transformed()
}

fn edit(walker: &mut Walker, files: &[&str], added: &Stream) -> Stream {
    files.iter().for_each(|file| walker.write(file, Change::Edit, added));
    Stream::default()
}

pub fn sd(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    match Options::parse(args, "-f -n").operands.as_slice() {
        [_, added, files @ ..] if !files.is_empty() => edit(walker, files, &Stream::of(format!("{UNKNOWN}{added}"))),
        _ => stdin.transformed(),
    }
}

pub fn jq(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    // These take a name and then a value, and yq may start with a verb.
    let is_name = |at: usize| at > 0 && is_among(&args[at - 1], "--arg --argjson --slurpfile --rawfile");
    let is_verb = |at: usize| at == 0 && is_among(&args[at], "e ea eval eval-all");
    let args: Vec<_> = (0..args.len()).filter(|at| !is_name(*at) && !is_verb(*at)).map(|at| args[at].clone()).collect();
    let options = Options::parse(&args, "-o -p -I --indent --arg --argjson --slurpfile --rawfile");
    let files = files(&options, "");
    if options.has("-i --inplace --in-place") {
        return edit(walker, files, &Stream::unknown());
    }
    read_all(walker, files, Exposure::Printed, stdin).transformed()
}

pub fn awk(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    let options = Options::parse(args, "-F -v -f -i");
    let files = files(&options, "-f");
    if options.value("-i") == Some("inplace") {
        return edit(walker, files, &Stream::unknown());
    }
    let script = options.operands.first().map(|script| script.replace(' ', "")).unwrap_or_default();
    let prints_names =
        options.value("-F") == Some("=") && script.ends_with("{print$1}") && script.matches('{').count() == 1;
    read_all(walker, files, if prints_names { Exposure::Names } else { Exposure::Printed }, stdin).transformed()
}

pub fn cut(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    let options = Options::parse(args, "-d -f -c -b --delimiter --fields");
    let prints_names = (options.value("-d --delimiter"), options.value("-f --fields")) == (Some("="), Some("1"));
    let exposure = if prints_names && !options.has("--complement") { Exposure::Names } else { Exposure::Printed };
    read_all(walker, &options.operands, exposure, stdin).transformed()
}

pub fn sort(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    let options = Options::parse(args, "-k -t -o -S -T --output");
    let sorted = read_all(walker, &options.operands, Exposure::Printed, stdin);
    options.values("-o --output").for_each(|file| walker.write(file, Change::Replace, &sorted));
    sorted
}

pub fn diff(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    let options = Options::parse(args, "-x -X -I -U -W --exclude --label");
    let exposure = if options.has("-q --brief") { Exposure::Measured } else { Exposure::Printed };
    read_all(walker, &options.operands, exposure, stdin).transformed()
}

pub fn tee(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    let options = Options::parse(args, "");
    let change = if options.has("-a --append") { Change::Append } else { Change::Replace };
    options.operands.iter().for_each(|file| walker.write(file, change, stdin));
    stdin.clone()
}
