//! macOS and Windows, checked from Linux.
//!
//! rustup adds the standard libraries. Where it cannot, two variables stand in:
//! `TENTERHOOK_CROSS_TOOLCHAIN` names a toolchain that has the two targets for clippy, and
//! `TENTERHOOK_RUST_SRC` names the `library` folder of this compiler's source, to build the one for Wine.

mod wine;

use std::{env, path::Path, process::Command};

use anyhow::{Context, Result, ensure};

use crate::{
    dist,
    run::{Run, command, target},
    setup::{self, Need, Sign},
};

const CLIPPY_TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];
const MINGW: &str = "x86_64-w64-mingw32-gcc";
const TOOLS: &[Need] = &[
    (Sign::Program(MINGW), ["gcc-mingw-w64-x86-64", "mingw64-gcc", "mingw-w64-gcc"]),
    (Sign::Program("llvm-rc"), ["llvm"; 3]),
    (Sign::Program("wine"), ["wine"; 3]),
];

/// With no packages named: clippy on the whole workspace, and the bridge's and the CLI's tests.
pub fn check(packages: &[&str]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "`cross` runs on Linux; here, run `cargo xtask test`");
    setup::system_packages(&[setup::COMPILER, TOOLS])?;
    let naming = |packages: &[&str]| packages.iter().map(|package| format!("--package={package}")).collect::<Vec<_>>();
    if packages.is_empty() {
        setup::app()?;
        clippy(&["--workspace".to_owned()])?;
        wine::test(&naming(&[dist::BRIDGE, dist::CLI]))
    } else {
        clippy(&naming(packages))?;
        wine::test(&naming(packages))
    }
}

/// Nothing is linked, so C and Objective-C need only seem to compile.
fn clippy(packages: &[String]) -> Result<()> {
    let mut cargo = cargo_with_targets()?;
    cargo.args(["clippy", "--all-targets"]).args(packages).args(CLIPPY_TARGETS.map(|name| format!("--target={name}")));
    cargo.args(["--", "--deny", "warnings"]).env("CARGO_TARGET_DIR", target().join("cross"));
    cargo.envs([("CC_aarch64_apple_darwin", "true"), ("AR_aarch64_apple_darwin", "true")]);
    cargo.envs([("CC_x86_64_pc_windows_msvc", MINGW), ("AR_x86_64_pc_windows_msvc", "llvm-lib")]).run()
}

fn cargo_with_targets() -> Result<Command> {
    let Some(toolchain) = env::var_os("TENTERHOOK_CROSS_TOOLCHAIN") else {
        setup::rust_components()?;
        add_targets(&CLIPPY_TARGETS, "TENTERHOOK_CROSS_TOOLCHAIN")?;
        return Ok(command("cargo"));
    };
    let bin = Path::new(&toolchain).join("bin");
    let mut cargo = command(bin.join("cargo"));
    let usual = env::var_os("PATH").unwrap_or_default();
    cargo.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&usual)))?);
    cargo.env_remove("CARGO").env_remove("LD_LIBRARY_PATH").env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
    Ok(cargo)
}

fn add_targets(targets: &[&str], stand_in: &str) -> Result<()> {
    let added = command("rustup").args(["target", "add"]).args(targets).run();
    added.with_context(|| format!("could not add the targets; xtask/src/cross/mod.rs explains {stand_in}"))
}
