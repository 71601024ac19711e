//! The plainest file calls in a snippet of Python, JavaScript, Ruby, Perl or PHP: those on a literal path.

use super::interpreters::child_shell;
use crate::{
    Change, Exposure,
    syntax::{Cursor, is_name_char},
    walk::{Stream, Walker},
};

pub fn scan(walker: &mut Walker, code: &str) {
    let mut cursor = Cursor { rest: code, depth: 0 };
    loop {
        let before = cursor.take_while(|c| !matches!(c, '\'' | '"' | '`' | '#'));
        let Some(quote) = ["'''", "\"\"\"", "'", "\"", "`", "#"].into_iter().find(|quote| cursor.eat(quote)) else {
            return;
        };
        if quote == "#" {
            cursor.take_while(|c| c != '\n');
            continue;
        }
        let mut literal = String::new();
        while !cursor.eat(quote) {
            cursor.eat("\\");
            let Ok(c) = cursor.take() else { return };
            literal.push(c);
        }
        call(walker, before, &literal, cursor.rest);
    }
}

/// The name before the `(` that `code` ends with, and the code before that name.
fn callee(code: &str) -> Option<(&str, &str)> {
    let code = code.trim_end().strip_suffix('(')?;
    let outer = code.trim_end_matches(is_name_char);
    Some((&code[outer.len()..], outer.trim_end_matches(|c| is_name_char(c) || c == '.')))
}

fn call(walker: &mut Walker, before: &str, literal: &str, after: &str) {
    let Some((mut function, outer)) = callee(before) else { return };
    if matches!(function, "Path" | "expanduser" | "expand_path" | "resolve") {
        let method = after.strip_prefix(").").and_then(|rest| rest.split(|c| !is_name_char(c)).next());
        function = method.or(callee(outer).map(|(function, _)| function)).unwrap_or_default();
    }
    // Only the start of a longer path.
    let after = after.trim_start();
    if !after.starts_with([',', ')']) {
        return;
    }
    let path = literal.strip_prefix('~').map_or_else(|| literal.to_owned(), |rest| format!("{}{rest}", walker.home));
    let mode = after.trim_start_matches([')', ',', ' ']).trim_start_matches("mode=").strip_prefix(['\'', '"']);
    match function {
        "open" if mode.is_some_and(|mode| mode.starts_with(['w', 'a', 'x'])) => {
            walker.write(&path, Change::Edit, &Stream::unknown());
        }
        "open" | "read" | "readlines" | "read_text" | "read_bytes" | "readFile" | "readFileSync" | "readTextFile"
        | "file_get_contents" | "dotenv_values" => drop(walker.read(&path, Exposure::Printed)),
        "write_text" | "write_bytes" | "writeFile" | "writeFileSync" | "appendFile" | "appendFileSync"
        | "file_put_contents" => walker.write(&path, Change::Edit, &Stream::unknown()),
        "unlink" | "unlinkSync" => walker.delete(&path, false),
        "rmtree" | "rm_rf" | "rm_r" | "remove_tree" => walker.delete(&path, true),
        "rmSync" | "rmdirSync" => walker.delete(&path, after.starts_with(',')),
        "system" | "execSync" | "popen" | "check_output" | "check_call" => {
            child_shell(walker, literal, &[], &Stream::unknown());
        }
        "run" | "call" if before.contains("subprocess.") => drop(child_shell(walker, literal, &[], &Stream::unknown())),
        _ => {}
    }
}
