//! Release builds, side by side in `target/dist`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{
    run::{Run, cargo, command, copy, executable, host_tuple, target},
    setup,
};

pub const BRIDGE: &str = "tenterhook-bridge";
pub const CLI: &str = "tenterhook";
pub const TRAY: &str = "tenterhook-tray";
pub const PROGRAMS: [&str; 3] = [BRIDGE, CLI, TRAY];

/// Without this, a program for Windows needs the Visual C++ runtime to be installed.
const WINDOWS_FLAGS: &str = "-C target-feature=+crt-static";

/// Loading libraries and relocating take longer than all of the bridge's own work.
const BRIDGE_FLAGS: &str = if cfg!(target_os = "linux") {
    "-C target-feature=+crt-static -C relocation-model=static"
} else if cfg!(windows) {
    WINDOWS_FLAGS
} else {
    ""
};

/// Returns the folder that holds them.
pub fn build(programs: &[&str]) -> Result<PathBuf> {
    for program in programs {
        ensure!(PROGRAMS.contains(program), "there is no program `{program}`; choose from {}", PROGRAMS.join(", "));
    }
    if programs.contains(&TRAY) { setup::app() } else { setup::system_packages(&[setup::COMPILER]) }?;
    let dist = target().join("dist");
    if programs.contains(&BRIDGE) {
        copy(&bridge()?, &executable(&dist, BRIDGE))?;
    }
    // One at a time, or the app's features would be built into the CLI too.
    for &program in programs.iter().filter(|&&program| program != BRIDGE) {
        let flags = cfg!(windows).then_some(("RUSTFLAGS", WINDOWS_FLAGS));
        cargo(&["build", "--release", "--package", program]).envs(flags).run()?;
        copy(&executable(&target().join("release"), program), &executable(&dist, program))?;
    }
    eprintln!("Built {} in {}", programs.join(", "), dist.display());
    Ok(dist)
}

fn bridge() -> Result<PathBuf> {
    // Naming the target keeps the flags away from build scripts and macros.
    let host = host_tuple()?;
    let mut build = cargo(&["rustc", "--profile", "bridge", "--package", BRIDGE, "--bin", BRIDGE, "--target", &host]);
    if cfg!(target_os = "linux") {
        build.args(["--", "-Clink-arg=-Thook-bridge/hot-functions.ld"]);
    }
    let built = build.env("RUSTFLAGS", BRIDGE_FLAGS).run();
    built.context("could not build the bridge (on Fedora, linking it needs `sudo dnf install glibc-static`)")?;
    let bridge = executable(&target().join(host).join("bridge"), BRIDGE);
    if cfg!(target_os = "linux") {
        let headers = command("readelf").arg("--program-headers").arg(&bridge).read()?;
        ensure!(!headers.contains("INTERP"), "the bridge is not linked statically; unset CARGO_ENCODED_RUSTFLAGS");
    }
    Ok(bridge)
}
