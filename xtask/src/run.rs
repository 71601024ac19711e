//! Running other programs, and the folders they work in.

use std::{
    env,
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lives inside the checkout")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

pub fn executable(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// A command that runs at the root of the checkout.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    // On Windows `npm` is `npm.cmd`, which only a search finds.
    let mut command = Command::new(which::which(&program).unwrap_or_else(|_| program.as_ref().into()));
    // These describe xtask. Build scripts watch them, so passing them on would rebuild what plain `cargo` has built.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.current_dir(root());
    command
}

pub fn cargo(args: &[&str]) -> Command {
    let mut cargo = command("cargo");
    cargo.args(args);
    cargo
}

pub fn host_tuple() -> Result<String> {
    command("rustc").args(["--print", "host-tuple"]).read()
}

pub trait Run {
    /// Shows the command and runs it. It must succeed.
    fn run(&mut self) -> Result<()>;
    /// What it prints. It must succeed.
    fn read(&mut self) -> Result<String>;
    /// Runs it in silence.
    fn succeeds(&mut self) -> bool;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let line = line(self);
        eprintln!("$ {line}");
        let status = self.status().with_context(|| format!("could not start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let line = line(self);
        let output = self.stderr(Stdio::inherit()).output().with_context(|| format!("could not start `{line}`"))?;
        ensure!(output.status.success(), "`{line}` failed ({})", output.status);
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn succeeds(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }
}

fn line(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    command.get_args().fold(program.display().to_string(), |line, word| format!("{line} {}", word.display()))
}

/// Makes a folder, and empties it if it was there.
pub fn fresh_folder(folder: PathBuf) -> Result<PathBuf> {
    let emptied = if folder.exists() { fs::remove_dir_all(&folder) } else { Ok(()) };
    emptied
        .and_then(|()| fs::create_dir_all(&folder))
        .with_context(|| format!("could not empty {}", folder.display()))?;
    Ok(folder)
}

/// Copies a file, also over a program that is running.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    put(to, || fs::copy(from, to).map(drop)).with_context(|| format!("could not copy {}", from.display()))
}

pub fn write(to: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    put(to, || fs::write(to, content))
}

fn put(file: &Path, create: impl FnOnce() -> io::Result<()>) -> Result<()> {
    let room = if file.exists() { fs::remove_file(file) } else { file.parent().map_or(Ok(()), fs::create_dir_all) };
    room.and_then(|()| create()).with_context(|| format!("could not write {}", file.display()))
}
