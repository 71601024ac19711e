//! Builds the window's pages first, so that `cargo build` and `cargo install` give a whole app.

use std::{path::Path, process::Command};

const UI: &str = "../ui";

fn main() {
    for source in ["src", "index.html", "package-lock.json", "vite.config.ts"] {
        println!("cargo::rerun-if-changed={UI}/{source}");
    }
    if !Path::new(UI).join("node_modules").is_dir() {
        npm(&["ci", "--no-audit", "--no-fund"]);
    }
    npm(&["run", "build"]);
    let commands = tauri_build::AppManifest::new().commands(&["call", "subscribe"]);
    tauri_build::try_build(tauri_build::Attributes::new().app_manifest(commands))
        .expect("Tauri's configuration is valid");
}

fn npm(arguments: &[&str]) {
    let npm = which::which("npm").expect("building the window needs npm; install Node.js 20 or later");
    let status = Command::new(npm).args(arguments).current_dir(UI).stdout(std::io::stderr()).status();
    assert!(status.is_ok_and(|status| status.success()), "`npm {}` failed in ui/", arguments.join(" "));
}
