//! What the shell does itself, and the small programs that scripts compute paths with.

use super::{interpreters, lines, without_assignments};
use crate::{
    Change, Effect, Exposure, UNKNOWN,
    options::{Options, is_among},
    path,
    walk::{Stream, Walker},
};

pub fn change_folder(walker: &mut Walker, name: &str, args: &[String], _: &Stream) -> Stream {
    let folder = match (name, Options::parse(args, "").operands.first()) {
        ("popd", _) => walker.scope.pushed.pop().map(|folder| folder.to_string()),
        (_, Some(&"-")) => walker.variable("OLDPWD"),
        (_, Some(folder)) => Some((*folder).to_owned()),
        (_, None) => walker.variable("HOME"),
    };
    if name == "pushd" {
        walker.scope.pushed.push(walker.scope.cwd.as_str().into());
    }
    walker.change_folder(&folder.unwrap_or_else(|| UNKNOWN.into()));
    Stream::default()
}

pub fn variables(walker: &mut Walker, name: &str, args: &[String], stdin: &Stream) -> Stream {
    let operands = Options::parse(args, if name == "read" { "-d -n -p -t -u" } else { "" }).operands;
    if args.is_empty() && name != "read" {
        return print_environment(walker);
    }
    for operand in &operands {
        match name {
            "read" if operands.len() == 1 => walker.set(operand, stdin.text.lines().next().unwrap_or_default()),
            "read" => walker.set(operand, &UNKNOWN.to_string()),
            "unset" => walker.set(operand, ""),
            _ => walker.assign(operand),
        }
    }
    Stream::default()
}

/// Which shows all that the line has loaded into it.
fn print_environment(walker: &mut Walker) -> Stream {
    for file in std::mem::take(&mut walker.loaded) {
        walker.read(&file, Exposure::Printed);
    }
    Stream::unknown()
}

pub fn env(walker: &mut Walker, name: &str, args: &[String], stdin: &Stream) -> Stream {
    let (options, rest) = Options::leading(args, "-u -C -S --unset --chdir --split-string");
    if let Some(script) = options.value("-S --split-string") {
        return interpreters::child_shell(walker, script, &[], stdin);
    }
    let skipped = rest.iter().take_while(|word| *word == "-" || word.starts_with(crate::PLACEHOLDERS)).count();
    match without_assignments(&rest[skipped..]) {
        [] => print_environment(walker),
        _ if name == "printenv" => Stream::unknown(),
        command => walker.subshell(|walker| {
            rest[..rest.len() - command.len()].iter().for_each(|assignment| walker.assign(assignment));
            options.values("-C --chdir").for_each(|folder| walker.change_folder(folder));
            walker.wrapped(command, stdin)
        }),
    }
}

pub fn command(walker: &mut Walker, _: &str, args: &[String], stdin: &Stream) -> Stream {
    let (options, rest) = Options::leading(args, "");
    if options.has("-v -V") { Stream::unknown() } else { walker.wrapped(rest, stdin) }
}

pub fn test(walker: &mut Walker, _: &str, args: &[String], _: &Stream) -> Stream {
    for pair in args.windows(2).filter(|pair| is_among(&pair[0], "-e -f -s -r")) {
        let file = walker.normal_path(&pair[1]);
        walker.tested.insert(file);
    }
    Stream::default()
}

pub fn print(walker: &mut Walker, name: &str, args: &[String], _: &Stream) -> Stream {
    let (flags, words) = args.split_at(args.iter().take_while(|arg| is_among(arg, "-n -e -E -ne -en --")).count());
    let unescape = |text: &str| text.replace("\\n", "\n").replace("\\0", "\n").replace("\\t", "\t");
    let Some((format, values)) = words.split_first().filter(|_| name == "printf") else {
        let text = words.join(" ");
        return lines([if flags.iter().any(|flag| flag.contains('e')) { unescape(&text) } else { text }]);
    };
    let format = unescape(format);
    let (mut text, mut values) = (String::new(), values.iter());
    while walker.spend(format.len() + 1) {
        let (mut pieces, left) = (format.split("%s"), values.len());
        text.extend(pieces.next());
        pieces.for_each(|piece| text.extend([values.next().map_or("", String::as_str), piece]));
        if values.len() == 0 || values.len() == left {
            break;
        }
    }
    Stream::of(text)
}

pub fn print_path(walker: &mut Walker, name: &str, args: &[String], _: &Stream) -> Stream {
    let options = Options::parse(args, "-p");
    lines([match (name, options.operands.first()) {
        ("pwd", _) => walker.scope.cwd.clone(),
        ("which", Some(program)) => format!("/usr/bin/{program}"),
        ("whoami", _) => path::file_name(&walker.home).to_owned(),
        ("mktemp", _) => format!("{}/tmp.{UNKNOWN}", walker.temp_folder()),
        ("dirname", Some(operand)) if crate::is_known(path::file_name(operand)) => path::parent(operand).to_owned(),
        ("basename", Some(operand)) => path::file_name(operand).replace('*', &UNKNOWN.to_string()),
        ("realpath" | "readlink", Some(operand)) => walker.normal_path(operand),
        _ => UNKNOWN.into(),
    }])
}

pub fn chmod(walker: &mut Walker, _: &str, args: &[String], _: &Stream) -> Stream {
    let mut args = args.iter().filter(|arg| !is_among(arg, "-R -v -f --"));
    if args.next().is_some_and(|mode| !mode.contains('+') && !mode.starts_with('7')) {
        for file in args {
            let path = walker.path(file);
            walker.effect(Effect::Restrict { path });
        }
    }
    Stream::default()
}

pub fn touch(walker: &mut Walker, _: &str, args: &[String], _: &Stream) -> Stream {
    for file in Options::parse(args, "-d -r -t").operands {
        walker.write(file, Change::CreateIfMissing, &Stream::default());
    }
    Stream::default()
}
