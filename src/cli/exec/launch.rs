//! Hands this process over to the user's command.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::process::{self, Command};

use crate::cli::output;
use crate::host::environment::Environment;
use crate::text::printable;

/// The statuses that a shell gives.
const CANNOT_RUN: i32 = 126;
const NOT_FOUND: i32 = 127;

/// `command` is not empty.
pub fn become_command(
    env: &Environment,
    command: &[OsString],
    variables: &[(String, OsString)],
) -> ! {
    let mut process = Command::new(program(env, &command[0]));
    let cause = replace_with(process.args(&command[1..]).envs(variables.iter().cloned()));
    let name = printable(&command[0]);
    if cause.kind() != ErrorKind::NotFound {
        output::error(&format!("cannot run `{name}`: {cause}."));
        process::exit(CANNOT_RUN);
    }
    let hint = match (name.contains([' ', '=']), cfg!(windows)) {
        (false, _) => "Check its spelling, and that it is installed and on PATH",
        (true, false) => "For a line of shell, use `opencl-link exec -- sh -c '...'`",
        (true, true) => "For a command line, use `opencl-link exec -- cmd /c \"...\"`",
    };
    output::error(&format!("the command `{name}` was not found. {hint}."));
    process::exit(NOT_FOUND)
}

#[cfg(unix)]
fn program(_: &Environment, name: &OsStr) -> OsString {
    name.to_owned()
}

#[cfg(unix)]
fn replace_with(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

/// The standard library finds only `.exe` files by their bare name, and many tools are batch files.
#[cfg(windows)]
fn program(env: &Environment, name: &OsStr) -> OsString {
    for folder in env.paths("PATH") {
        for extension in [".exe", ".cmd", ".bat"] {
            let mut file = folder.join(name).into_os_string();
            file.push(extension);
            if std::path::Path::new(&file).is_file() {
                return if extension == ".exe" { name.to_owned() } else { file };
            }
        }
    }
    name.to_owned()
}

/// Windows cannot replace a process, so this one waits, and leaves Ctrl-C to the command.
#[cfg(windows)]
fn replace_with(command: &mut Command) -> io::Error {
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    extern "system" fn handled(_event: u32) -> i32 {
        1
    }
    // SAFETY: the handler touches nothing, and lives as long as the process.
    unsafe { SetConsoleCtrlHandler(Some(handled), 1) };
    match command.status() {
        Ok(status) => process::exit(status.code().unwrap_or(CANNOT_RUN)),
        Err(cause) => cause,
    }
}
