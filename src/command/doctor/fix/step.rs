//! What a rule wants changed.

use std::ffi::OsString;
use std::path::PathBuf;

use super::command::Command;
use crate::command::doctor::facts::{
    Container, NamedIn, Registration, Surroundings, VENDORS, Variables,
};
use crate::opencl::advice::Need;
use crate::opencl::icd::names::VENDORS_KEY;
use crate::runtime::select::Wanted;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Name the library in a new `.icd` file, where the loader will look after all the fixes.
    Register(OsString),
    /// Give the library to this shell's programs only.
    Reach(OsString),
    /// Put a file with just this line in the place of the old one, which is kept as a backup.
    Rewrite { file: PathBuf, line: OsString },
    /// Rename a file that serves no user, so that loaders pass over it.
    SetAside(PathBuf),
    /// Hide a file from this shell's programs only. What fails here may work for another user.
    LeaveOut(PathBuf),
    /// It needs no planning.
    Command(Command),
}

impl Step {
    pub fn set(name: &str, value: OsString) -> Self {
        Self::Command(Command::Set(name.to_owned(), value))
    }

    pub fn unset(name: &str) -> Self {
        Self::Command(Command::Unset(name.to_owned()))
    }

    pub fn as_root(command: impl Into<String>) -> Self {
        Self::Command(Command::AsRoot(command.into()))
    }

    pub fn advise(advice: impl Into<String>) -> Self {
        Self::Command(Command::Advice(advice.into()))
    }

    pub fn choose(wanted: Wanted) -> Self {
        Self::Command(Command::Choose(wanted, Vec::new()))
    }

    pub fn install(Surroundings { family, container, .. }: &Surroundings, need: Need) -> Self {
        match family.command(need) {
            _ if *container == Some(Container::Flatpak) => Self::advise(IN_A_FLATPAK),
            Some(command) => match command.strip_prefix("sudo ") {
                Some(command) => Self::as_root(command),
                None => Self::Command(Command::AsUser(command)),
            },
            None => Self::advise(family.advice(need)),
        }
    }

    /// Turns a driver in Windows' registry on or off.
    pub fn registry(library: OsString, is_on: bool) -> Self {
        Self::Command(Command::Registry { library, is_on })
    }

    /// Gives a variable like `PATH` these entries.
    pub fn set_list(name: &str, entries: impl IntoIterator<Item = OsString>) -> Self {
        Self::Command(Command::set_list(name, entries))
    }

    /// Makes the loader pass over some drivers or layers. `for_file` is the step for one in a file.
    pub fn turn_off(
        registrations: &[&Registration],
        variables: &Variables,
        for_file: fn(PathBuf) -> Self,
    ) -> Vec<Self> {
        let mut steps = Vec::new();
        for Registration { library, named_in, .. } in registrations {
            let step = match named_in {
                NamedIn::File(file) => for_file(file.clone()),
                NamedIn::Variable(VENDORS) => Self::unset(VENDORS),
                NamedIn::Variable(name) => {
                    let mut list = variables.list(name);
                    for gone in registrations.iter().filter(|other| other.named_in == *named_in) {
                        list.retain(|library| *library != gone.library);
                    }
                    Self::set_list(name, list)
                }
                NamedIn::Registry(VENDORS_KEY) => Self::registry(library.clone(), false),
                NamedIn::Registry(_) => Self::advise(format!(
                    "uninstall {}, which {named_in} names",
                    library.to_string_lossy()
                )),
                NamedIn::Adapter(_) | NamedIn::Nothing => Self::advise(REINSTALL),
            };
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        steps
    }

    /// Makes a registration name this library, in a form that the loader reads.
    pub fn rewrite(old: &Registration, library: OsString, variables: &Variables) -> Vec<Self> {
        match &old.named_in {
            NamedIn::File(file) => vec![Self::Rewrite { file: file.clone(), line: library }],
            NamedIn::Variable(VENDORS) => vec![Self::set(VENDORS, library)],
            NamedIn::Variable(name) => {
                let replace = |entry| if entry == old.library { library.clone() } else { entry };
                vec![Self::set_list(name, variables.list(name).into_iter().map(replace))]
            }
            NamedIn::Registry(_) => {
                let off =
                    (old.library != library).then(|| Self::registry(old.library.clone(), false));
                off.into_iter().chain([Self::registry(library, true)]).collect()
            }
            NamedIn::Adapter(_) | NamedIn::Nothing => vec![Self::advise(REINSTALL)],
        }
    }

    pub fn is_advice(&self) -> bool {
        matches!(self, Self::Command(Command::Advice(_)))
    }

    /// Whether it changes only the shell that it is pasted in, and so can be pasted twice.
    pub fn is_for_this_shell(&self) -> bool {
        match self {
            Self::Reach(_) | Self::LeaveOut(_) => true,
            Self::Command(command) => command.is_for_this_shell(),
            _ => false,
        }
    }
}

const REINSTALL: &str = "install the GPU's driver again";

const IN_A_FLATPAK: &str = "a Flatpak takes OpenCL from its runtime, and sees none of the host's \
    drivers. On the host, run `flatpak update`. For an AMD or Intel GPU, also turn the runtime's Rusticl \
    on: `flatpak override --user --device=dri --env=RUSTICL_ENABLE=radeonsi,iris APP`";
