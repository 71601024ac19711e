//! Tests built for Windows, run under Wine.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;

use super::{MINGW, add_targets};
use crate::{
    develop::no_managed_settings,
    run::{Run, cargo, command, copy, fresh_folder, target},
};

const TARGET: &str = "x86_64-pc-windows-gnu";

pub fn test(packages: &[String]) -> Result<()> {
    let mut test = cargo(&["test", "--no-fail-fast", "--tests", "--target", TARGET]);
    match env::var_os("TENTERHOOK_RUST_SRC") {
        Some(library) => {
            test.env("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}", build_sysroot(Path::new(&library))?.display()));
        }
        None => add_targets(&[TARGET], "TENTERHOOK_RUST_SRC")?,
    }
    let random = target().join("wine/drive_c/windows/system32/bcryptprimitives.dll");
    if !random.exists() {
        in_wine(command("wine").args(["cmd", "/c", "exit"])).run()?;
    }
    // Starting Wine made its folder, and a newer Wine has put the library there.
    if !random.exists() {
        command(MINGW).args(["-shared", "xtask/src/cross/bcryptprimitives.c", "-ladvapi32", "-o"]).arg(random).run()?;
    }
    test.args(packages).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    in_wine(&mut test).env("TENTERHOOK_MANAGED_DIR", no_managed_settings()?).run()
}

/// Keeps Wine out of the real home, and from offering to download .NET and a browser.
fn in_wine(command: &mut Command) -> &mut Command {
    command.env("WINEPREFIX", target().join("wine")).env("WINEDEBUG", "-all");
    command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=").env_remove("CLAUDE_CONFIG_DIR")
}

/// Builds the standard library, once for each compiler. That takes unstable features, so it is fit for tests only.
fn build_sysroot(library: &Path) -> Result<PathBuf> {
    let version = command("rustc").arg("--version").read()?;
    let sysroot = target().join(format!("sysroot-{}", version.split(' ').nth(1).unwrap_or_default()));
    let libraries = sysroot.join("lib/rustlib").join(TARGET).join("lib");
    if libraries.join("rsend.o").exists() {
        return Ok(sysroot);
    }
    let work = fresh_folder(sysroot.join("work"))?;
    let mut build = cargo(&["build", "--release", "--locked", "--features=backtrace,panic-unwind", "--target", TARGET]);
    build.arg("--manifest-path").arg(library.join("sysroot/Cargo.toml")).arg("--target-dir").arg(&work);
    build.env("RUSTFLAGS", "-Zforce-unstable-if-unmarked").env("__CARGO_DEFAULT_LIB_METADATA", "sysroot");
    build.env("RUSTC_BOOTSTRAP", "1").run()?;
    for entry in fs::read_dir(work.join(TARGET).join("release/deps"))? {
        let entry = entry?;
        copy(&entry.path(), &libraries.join(entry.file_name()))?;
    }
    for name in ["rsbegin", "rsend"] {
        let mut rustc = command("rustc");
        rustc.args(["--target", TARGET, "--emit=obj"]).arg(library.join(format!("rtstartup/{name}.rs")));
        rustc.arg("-o").arg(libraries.join(format!("{name}.o"))).env("RUSTC_BOOTSTRAP", "1").run()?;
    }
    fs::remove_dir_all(work)?;
    Ok(sysroot)
}
