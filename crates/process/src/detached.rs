use std::{
    io,
    process::{Command, Stdio},
    thread,
};

/// Starts a program that may outlive us, with no console window and none of our streams.
pub fn spawn_detached(mut command: Command) -> io::Result<()> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, it does not get the Ctrl-C that is meant for us.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP,
        );
    }
    let mut child = command.spawn()?;
    // Without a wait, it would stay a zombie for as long as we run.
    thread::Builder::new().spawn(move || child.wait()).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_program_is_an_error() {
        let error = spawn_detached(Command::new("tenterhook-no-such-program")).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::NotFound);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn leaves_no_zombie() {
        use std::{fs, path::Path, time::Duration};

        let file = std::env::temp_dir().join(format!("tenterhook-detached-{}", std::process::id()));
        let mut command = Command::new("sh");
        command.args(["-c", "echo /proc/$$ > \"$0\""]).arg(&file);
        spawn_detached(command).unwrap();
        let is_reaped = (0..1000).any(|_| {
            thread::sleep(Duration::from_millis(10));
            fs::read_to_string(&file).is_ok_and(|entry| entry.ends_with('\n') && !Path::new(entry.trim()).exists())
        });
        fs::remove_file(file).unwrap();
        assert!(is_reaped);
    }
}
