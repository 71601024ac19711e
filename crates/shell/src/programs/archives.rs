//! Programs that pack or encode files.

use std::path::Path;

use crate::{
    Change, Exposure,
    options::{Options, is_among},
    walk::{Stream, Walker},
};

pub fn pack(walker: &mut Walker, name: &str, args: &[String], stdin: &Stream) -> Stream {
    // All that follows `-x` is what zip leaves out.
    let mut args: Vec<_> = args.iter().take_while(|arg| name != "zip" || *arg != "-x").cloned().collect();
    if let Some(first) = args.first_mut().filter(|first| name == "tar" && !first.starts_with('-')) {
        first.insert(0, '-');
    }
    let options = Options::parse(&args, if name == "tar" { "-f -C -X -T --file --directory --exclude" } else { "" });
    let packed = match (name, options.operands.as_slice()) {
        ("tar", files) if options.has("-c -r -u --create") => files,
        ("zip", [_, files @ ..]) | ("7z", ["a", _, files @ ..]) | ("gzip", files) => files,
        _ => &[],
    };
    walker.subshell(|walker| {
        options.values("-C --directory").for_each(|folder| walker.change_folder(folder));
        walker.each(packed, |walker, file| walker.read(file, Exposure::Sent))
    });
    stdin.transformed()
}

/// Signing with a key, or making a new one, shows nothing of it. Converting one does.
pub fn openssl(walker: &mut Walker, _: &str, args: &[String], _: &Stream) -> Stream {
    let value = |option: &str| args.windows(2).find(|pair| pair[0] == option).map(|pair| pair[1].as_str());
    let has = |options: &str| args.iter().any(|arg| is_among(arg, options));
    let converts = args.first().is_some_and(|verb| is_among(verb, "rsa ec dsa pkey pkcs8 base64 enc"));
    if let Some(input) = value("-in").filter(|_| converts && !has("-pubout -pubin") && (has("-text") || !has("-noout")))
    {
        let exposure = value("-out").map_or(Exposure::Printed, |output| Exposure::CopiedTo(walker.path(output)));
        let content = walker.read(input, exposure).transformed();
        value("-out").into_iter().for_each(|output| walker.write(output, Change::Replace, &content));
    } else if let Some(key) = value("-keyout").or(value("-out"))
        && Path::new(&walker.path(key)).is_file()
    {
        // The new key takes the place of one that is there.
        walker.write(key, Change::Replace, &Stream::unknown());
    }
    Stream::unknown()
}
