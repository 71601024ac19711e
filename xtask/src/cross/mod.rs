//! macOS and Windows, checked from Linux.

mod toolchain;
mod wine;

use anyhow::{Result, ensure};

use crate::{
    run::Run,
    setup::{self, Need, Sign},
};

const CLIPPY_TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];
const MINGW: &str = "x86_64-w64-mingw32-gcc";
const TOOLS: &[Need] = &[
    (Sign::Program(MINGW), ["gcc-mingw-w64-x86-64", "mingw64-gcc", "mingw-w64-gcc"]),
    (Sign::Program("llvm-rc"), ["llvm"; 3]),
    (Sign::Program("wine"), ["wine"; 3]),
];

/// With no packages named: clippy on the whole workspace, and the tests that Wine can run.
pub fn check(packages: &[&str]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "`cross` runs on Linux; here, run `cargo xtask test`");
    setup::system_packages(&[setup::COMPILER, TOOLS])?;
    let naming = |packages: &[&str]| packages.iter().map(|package| format!("--package={package}")).collect::<Vec<_>>();
    if packages.is_empty() {
        setup::app()?;
        clippy(&["--workspace".to_owned()])?;
        wine::test(&naming(wine::PACKAGES))
    } else {
        clippy(&naming(packages))?;
        wine::test(&naming(packages))
    }
}

/// Nothing is linked, so C and Objective-C need only seem to compile.
fn clippy(packages: &[String]) -> Result<()> {
    let mut cargo = toolchain::checking(&CLIPPY_TARGETS)?;
    cargo.args(["clippy", "--keep-going", "--all-targets"]).args(packages);
    cargo.args(CLIPPY_TARGETS.map(|name| format!("--target={name}"))).args(["--", "--deny", "warnings"]);
    cargo.envs([("CC_aarch64_apple_darwin", "true"), ("AR_aarch64_apple_darwin", "true")]);
    cargo.envs([("CC_x86_64_pc_windows_msvc", MINGW), ("AR_x86_64_pc_windows_msvc", "llvm-lib")]).run()
}
