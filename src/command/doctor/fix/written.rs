//! A fix as the user gets it: one line for their shell, and advice apart from that.

use std::ffi::OsStr;

use super::command::Command;
use crate::command::doctor::facts::{Machine, NAMING_DRIVERS, Program, RootAccess, Shell};
use crate::command::quote;
use crate::opencl::icd::names::VENDORS_KEY;
use crate::text::printable;

/// Stands for the user's own in advice.
pub const ANY_PROGRAM: &str = "PROGRAM";

#[derive(Default)]
pub struct Written {
    /// It has no comment, since interactive zsh would run one.
    pub line: String,
    pub advice: Vec<String>,
    /// Whether some of its commands are only in the advice, because the program would undo them.
    pub is_partial: bool,
}

/// A fix that the program would undo as it starts becomes advice.
pub fn for_the_user(machine: &Machine, commands: &[Command]) -> Written {
    let is_undone_by = |name: &str| {
        let steers_run = NAMING_DRIVERS.contains(&name);
        commands.iter().any(|it| it.variable() == Some(name) || it.choice().is_some() && steers_run)
    };
    let root = machine.surroundings.root;
    let Some(name) = machine.changed_by_program().find(|name| is_undone_by(name)) else {
        // The trials say nothing about a program that runs apart.
        let program = machine.program.as_ref().filter(|it| it.run.settings.apart.is_none());
        return of(machine, commands, root, program);
    };
    let (inside, outside): (Vec<_>, Vec<_>) =
        commands.iter().cloned().partition(Command::is_for_this_shell);
    let mut written = Written { is_partial: true, ..of(machine, &outside, root, None) };
    let line = of(machine, &inside, root, None).line;
    written.advice.push(format!(
        "the program or its start script changes {}. Take that change out, or follow it with: {line}",
        printable(name)
    ));
    written
}

/// A choice of devices is for the `program`, or with `None` for the whole shell.
pub fn of(
    machine: &Machine,
    commands: &[Command],
    root: RootAccess,
    program: Option<&Program>,
) -> Written {
    let (mut pasted, mut for_root, mut advice) = (Vec::new(), Vec::new(), Vec::new());
    for command in commands {
        match (command, spelled(machine, command, root, program)) {
            (Command::Advice(text), _) => advice.push(printable(text)),
            (Command::AsRoot(_), Some(text)) if root == RootAccess::Unavailable => {
                for_root.push(text)
            }
            (Command::Choose(..), text) if machine.program.is_none() => {
                let options = command.options_for_run().unwrap_or_default();
                advice.push(advise_run(machine, "for one program", &options, &[ANY_PROGRAM]));
                pasted.extend(text);
            }
            (_, Some(text)) => pasted.push(text),
            (_, None) => advice.push("make that change by hand: this shell cannot quote it".into()),
        }
    }
    if !for_root.is_empty() {
        advice.insert(0, printable(format!("as root, run `{}`", for_root.join(" && "))));
    }
    if commands.iter().any(|it| matches!(it, Command::Registry { .. })) {
        advice.push(
            "paste it into a shell that runs as administrator, then go on in your usual one".into(),
        );
    }
    // Windows' own PowerShell has no `&&`.
    let between = if machine.surroundings.shell == Shell::Powershell { "; " } else { " && " };
    Written { line: printable(pasted.join(between)), advice, is_partial: false }
}

fn word(shell: Shell, text: &OsStr) -> Option<String> {
    match quote::shell(text) {
        word if shell == Shell::Sh || *word == *text && !word.contains(['@', ',', '=']) => {
            Some(word)
        }
        _ => quote::windows(text),
    }
}

/// The command line that starts `opencl-link run` from the user's shell.
fn run(machine: &Machine, arguments: &[impl AsRef<OsStr>]) -> Option<String> {
    let shell = machine.surroundings.shell;
    let own = word(shell, &machine.surroundings.own_name)?;
    let call = if shell == Shell::Powershell && own.starts_with('"') { "& " } else { "" };
    let arguments = arguments.iter().map(|it| word(shell, it.as_ref()));
    let words = [Some(format!("{call}{own} run"))].into_iter().chain(arguments);
    Some(Option::<Vec<_>>::from_iter(words)?.join(" "))
}

/// Advice to start a program through `run` with these options.
pub fn advise_run(
    machine: &Machine,
    purpose: &str,
    options: &[impl AsRef<OsStr>],
    program: &[impl AsRef<OsStr>],
) -> String {
    let start = options.iter().map(AsRef::as_ref).chain([OsStr::new("--")]);
    let arguments = Vec::from_iter(start.chain(program.iter().map(AsRef::as_ref)));
    let line = run(machine, &arguments).unwrap_or_else(|| "opencl-link run".to_owned());
    printable(format!("{purpose}, use `{line}`"))
}

fn spelled(
    machine: &Machine,
    command: &Command,
    root: RootAccess,
    program: Option<&Program>,
) -> Option<String> {
    use Shell::{Cmd, Powershell, Sh};
    let sudo = if let RootAccess::Through(program) = root { &format!("{program} ") } else { "" };
    let shell = machine.surroundings.shell;
    Some(match (command, shell) {
        (Command::Set(name, value), Sh) => format!("export {name}={}", quote::shell(value)),
        (Command::Set(name, value), Powershell) => {
            format!("${{env:{name}}} = {}", quote::powershell(value.to_str()?))
        }
        (Command::Set(name, value), Cmd) => {
            format!("set {}", quote::windows(format!("{name}={}", value.to_str()?))?)
        }
        (Command::Unset(name), Sh) => format!("unset {}", quote::shell(name)),
        (Command::Unset(name), Powershell) => format!("${{env:{name}}} = $null"),
        (Command::Unset(name), Cmd) => format!("set {}", quote::windows(format!("{name}="))?),
        (Command::SetToNewFolder(name), Sh) => format!("export {name}=\"$(mktemp -d)\""),
        (Command::File { change, as_root }, Sh) => change.for_sh(if *as_root { sudo } else { "" }),
        (Command::Choose(..), _) => {
            match (program, run(machine, &command.options_for_run()?)?, shell) {
                (Some(program), run, _) => {
                    let words =
                        Option::<Vec<_>>::from_iter(program.words.iter().map(|it| word(shell, it)));
                    format!("{run} -- {}", words?.join(" "))
                }
                (None, run, Sh) => format!("eval \"$({run} --shell sh)\""),
                (None, run, Powershell) => format!("{run} --shell powershell | Invoke-Expression"),
                (None, _, Cmd) => return None,
            }
        }
        (Command::Registry { library, is_on }, _) => {
            // Git Bash would take the options for paths.
            let start = if shell == Sh { "MSYS2_ARG_CONV_EXCL='*' " } else { "" };
            let (key, name) =
                (word(shell, format!(r"HKLM\{VENDORS_KEY}").as_ref())?, word(shell, library)?);
            // Zero is on. 32-bit and 64-bit programs each see keys of their own.
            let (number, view) = (u8::from(!is_on), usize::BITS);
            format!("{start}reg add {key} /v {name} /t REG_DWORD /d {number} /f /reg:{view}")
        }
        (Command::AsRoot(text), _) => format!("{sudo}{text}"),
        (Command::AsUser(text), _) => text.clone(),
        _ => return None,
    })
}
