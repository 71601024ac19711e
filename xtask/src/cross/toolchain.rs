//! Standard libraries for other systems. They come from rustup or, where that fails, from conda-forge.

use std::{env, fs, path::PathBuf, process::Command};

use anyhow::{Context, Result};

use crate::{
    run::{Run, cargo, command, copy, fresh_folder, target},
    setup,
};

/// conda-forge has no standard library for macOS in our own version.
const CONDA_RUST: &str = "1.96.0";

/// Cargo, able to run clippy for these targets.
pub fn checking(targets: &[&str]) -> Result<Command> {
    if setup::rustup_adds(targets) {
        setup::rust_components()?;
        return Ok(command("cargo"));
    }
    let packages = targets.iter().map(|name| format!("rust-std-{name}={CONDA_RUST}"));
    let bin = from_conda(&format!("rust={CONDA_RUST}"), packages)?.join("bin");
    let mut cargo = command(bin.join("cargo"));
    let usual = env::var_os("PATH").unwrap_or_default();
    cargo.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&usual)))?);
    cargo.env_remove("CARGO").env_remove("LD_LIBRARY_PATH").env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
    cargo.env("CARGO_TARGET_DIR", target().join("cross"));
    Ok(cargo)
}

/// Cargo, able to link programs for this target.
pub fn linking(name: &str) -> Result<Command> {
    let mut cargo = command("cargo");
    if !setup::rustup_adds(&[name]) {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}", build_sysroot(name)?.display()));
    }
    Ok(cargo)
}

/// Installs a package and its extras, once, and returns their folder.
fn from_conda(package: &str, extras: impl IntoIterator<Item = String>) -> Result<PathBuf> {
    let prefix = target().join("conda").join(package.replace('=', "-"));
    if !prefix.join("lib/rustlib").is_dir() {
        let mut create = command("micromamba");
        create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(&prefix);
        create.arg(package).args(extras).run().context("could not add Rust's targets; install rustup or micromamba")?;
    }
    Ok(prefix)
}

/// Builds the standard library, once for each compiler. That takes unstable features, so it is fit for tests only.
fn build_sysroot(name: &str) -> Result<PathBuf> {
    let version = command("rustc").arg("--version").read()?;
    let version = version.split(' ').nth(1).unwrap_or_default();
    let sysroot = target().join(format!("sysroot-{version}"));
    let libraries = sysroot.join("lib/rustlib").join(name).join("lib");
    if libraries.join("rsend.o").exists() {
        return Ok(sysroot);
    }
    let source = from_conda(&format!("rust-src={version}"), ["--no-deps".to_owned()])?;
    let library = source.join("lib/rustlib/src/rust/library");
    let work = fresh_folder(sysroot.join("work"))?;
    let mut build = cargo(&["build", "--release", "--locked", "--features=backtrace,panic-unwind", "--target", name]);
    build.arg("--manifest-path").arg(library.join("sysroot/Cargo.toml")).arg("--target-dir").arg(&work);
    build.env("RUSTFLAGS", "-Zforce-unstable-if-unmarked").env("__CARGO_DEFAULT_LIB_METADATA", "sysroot");
    build.env("RUSTC_BOOTSTRAP", "1").run()?;
    for entry in fs::read_dir(work.join(name).join("release/deps"))? {
        let entry = entry?;
        copy(&entry.path(), &libraries.join(entry.file_name()))?;
    }
    for part in ["rsbegin", "rsend"] {
        let mut rustc = command("rustc");
        rustc.args(["--target", name, "--emit=obj"]).arg(library.join(format!("rtstartup/{part}.rs")));
        rustc.arg("-o").arg(libraries.join(format!("{part}.o"))).env("RUSTC_BOOTSTRAP", "1").run()?;
    }
    fs::remove_dir_all(work)?;
    Ok(sysroot)
}
