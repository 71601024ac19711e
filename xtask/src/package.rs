//! Packages for people to install.

use std::{
    env::consts::{ARCH, OS},
    fs,
    path::Path,
};

use anyhow::{Context, Result};

use crate::{
    dist::{BRIDGE, CLI, PROGRAMS},
    run::{Run, command, copy, executable, fresh_folder, host_tuple, root, target, write},
    setup::{self, Need, Sign},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const TAURI_CLI: &str = "@tauri-apps/cli@2.13.1";
const TOOLS: &[Need] = &[
    (Sign::Program("dpkg-shlibdeps"), ["dpkg-dev", "dpkg-dev", "dpkg"]),
    (Sign::Program("rpmbuild"), ["rpm", "rpm-build", "rpm-tools"]),
];

/// From the checkout, and where each goes under `/usr/share`.
const FILES: [(&str, &str); 6] = [
    ("packaging/tenterhook.desktop", "applications/tenterhook.desktop"),
    ("icons/icon.svg", "icons/hicolor/scalable/apps/tenterhook.svg"),
    ("icons/icon.png", "icons/hicolor/512x512/apps/tenterhook.png"),
    ("icons/128x128.png", "icons/hicolor/128x128/apps/tenterhook.png"),
    ("icons/32x32.png", "icons/hicolor/32x32/apps/tenterhook.png"),
    ("LICENSE", "doc/tenterhook/copyright"),
];

/// From `tenterhook generate`. Debian's zsh and Fedora's look in different folders.
const COMPLETIONS: [(&str, &str); 4] = [
    ("tenterhook.bash", "bash-completion/completions/tenterhook"),
    ("tenterhook.fish", "fish/vendor_completions.d/tenterhook.fish"),
    ("_tenterhook", "zsh/vendor-completions/_tenterhook"),
    ("_tenterhook", "zsh/site-functions/_tenterhook"),
];

pub fn make(programs: &Path) -> Result<()> {
    setup::system_packages(&[setup::COMPILER, TOOLS])?;
    let (work, out) = (fresh_folder(target().join("packaging"))?, fresh_folder(target().join("packages"))?);
    let name = format!("tenterhook-cli-{VERSION}-{OS}-{ARCH}");
    let generated = fresh_folder(work.join(&name).join("share"))?;
    command(executable(programs, CLI)).arg("generate").arg(&generated).run()?;

    archive(programs, &work, &name, &out)?;
    if cfg!(target_os = "linux") {
        stage(programs, &generated, &work.join("tree"))?;
        rpm(&work, &out)?;
        deb(&work, &out)?;
    }
    eprintln!("The packages are in {}", out.display());
    Ok(())
}

/// The CLI and the bridge, for machines with no desktop.
fn archive(programs: &Path, work: &Path, name: &str, out: &Path) -> Result<()> {
    for program in [CLI, BRIDGE] {
        copy(&executable(programs, program), &executable(&work.join(name), program))?;
    }
    copy(&root().join("LICENSE"), &work.join(name).join("LICENSE"))?;
    // GNU tar would take the drive letter of a full path for a host's name.
    command("tar").current_dir(out).args(["-czf", &format!("{name}.tar.gz"), "-C"]).arg(work).arg(name).run()
}

/// The files as they will be installed.
fn stage(programs: &Path, generated: &Path, tree: &Path) -> Result<()> {
    for program in PROGRAMS {
        copy(&programs.join(program), &tree.join("usr/bin").join(program))?;
    }
    let share = tree.join("usr/share");
    for (folder, files) in [(root(), FILES.as_slice()), (generated, COMPLETIONS.as_slice())] {
        files.iter().try_for_each(|(from, to)| copy(&folder.join(from), &share.join(to)))?;
    }
    for entry in fs::read_dir(generated)? {
        let entry = entry?;
        if entry.path().extension() == Some("1".as_ref()) {
            copy(&entry.path(), &share.join("man/man1").join(entry.file_name()))?;
        }
    }
    command("gzip").arg("-9nr").arg(share.join("man")).run()?;
    command("chmod").args(["-R", "u=rwX,go=rX"]).arg(tree).run()
}

fn rpm(work: &Path, out: &Path) -> Result<()> {
    let mut rpmbuild = command("rpmbuild");
    for (name, value) in [("_topdir", work.join("rpm")), ("_rpmdir", out.to_owned()), ("tree", work.join("tree"))] {
        rpmbuild.arg("--define").arg(format!("{name} {}", value.display()));
    }
    rpmbuild.args(["--define", &format!("our_version {VERSION}")]);
    rpmbuild.args(["--define", "_rpmfilename %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm"]);
    rpmbuild.args(["--quiet", "-bb", "packaging/tenterhook.spec"]).run()
}

fn deb(work: &Path, out: &Path) -> Result<()> {
    // dpkg-shlibdeps looks for these files, and needs nothing from them.
    for file in ["debian/control", "tree/DEBIAN/control"] {
        write(&work.join(file), "")?;
    }
    let programs = PROGRAMS.map(|program| format!("tree/usr/bin/{program}"));
    let libraries = command("dpkg-shlibdeps").current_dir(work).arg("-O").args(programs).read()?;
    let size = command("du").current_dir(work).args(["-sk", "tree"]).read()?;
    let control = include_str!("../../packaging/control")
        .replace("@VERSION@", VERSION)
        .replace("@ARCHITECTURE@", &command("dpkg").arg("--print-architecture").read()?)
        .replace("@KILOBYTES@", size.split_whitespace().next().unwrap_or_default())
        .replace("@LIBRARIES@", libraries.trim_start_matches("shlibs:Depends="));
    write(&work.join("tree/DEBIAN/control"), control)?;
    command("chmod").args(["-R", "u=rwX,go=rX"]).arg(work.join("tree/DEBIAN")).run()?;
    command("dpkg-deb").args(["--root-owner-group", "-Zxz", "--build"]).arg(work.join("tree")).arg(out).run()
}

/// An installer from Tauri's bundler, with the CLI and the bridge beside the app.
pub fn bundle(programs: &Path, kind: &str) -> Result<()> {
    // packaging/bundle.json names this folder, and the bundler wants the target in each file's name.
    let beside = fresh_folder(root().join("target/beside"))?;
    for program in [CLI, BRIDGE] {
        copy(&executable(programs, program), &executable(&beside, &format!("{program}-{}", host_tuple()?)))?;
    }
    let made = fresh_folder(target().join("release/bundle").join(kind))?;
    let mut bundler = command("npx");
    bundler
        .args(["--yes", TAURI_CLI, "bundle", "--bundles", kind, "--config"])
        .arg(root().join("packaging/bundle.json"));
    bundler.run()?;
    for entry in fs::read_dir(made).context("the bundler made nothing")? {
        let entry = entry?;
        if ["dmg", "exe", "AppImage"].iter().any(|wanted| entry.path().extension() == Some(wanted.as_ref())) {
            copy(&entry.path(), &target().join("packages").join(entry.file_name()))?;
        }
    }
    Ok(())
}
