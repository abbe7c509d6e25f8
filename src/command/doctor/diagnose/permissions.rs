//! How to let this user at a file, without opening up more than a driver needs.

use crate::command::doctor::facts::{Barrier, Group, Machine};
use crate::command::doctor::fix::step::Step;
use crate::command::quote::shell;

/// Opening up a path elsewhere, such as a home folder, would show more than the driver.
const PUBLIC_FOLDERS: [&str; 6] = ["/dev", "/etc", "/lib", "/lib64", "/opt", "/usr"];
/// Their members can become root.
const POWERFUL_GROUPS: [&str; 7] = ["sudo", "wheel", "admin", "disk", "docker", "kmem", "shadow"];

/// What lies behind the barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// A library, an `.icd` file or a well-known GPU's device file, which most systems open to all.
    Public,
    /// It may be a GPU's, or `/dev/mem`.
    SomeDevice,
    /// It may be a key or a password.
    Unknown,
}

/// What keeps this user out, as sentences, and the way in.
pub fn let_in(machine: &Machine, barrier: &Barrier, wanted: Wanted) -> (String, Step) {
    let Barrier { path, is_folder, is_roots, is_at_home, group } = barrier;
    if let (true, true, Some(user)) = (is_roots, is_at_home, &machine.surroundings.user) {
        let why = format!(
            "{} is in this user's home but belongs to root, as after a run under sudo.",
            path.display()
        );
        return (why, Step::as_root(format!("chown -R {} {}", shell(user), shell(path))));
    }
    let (closed, rights) = match is_folder {
        true => (format!("This user may not enter {}. ", path.display()), "rx"),
        false if path.starts_with("/dev") => (String::new(), "rw"),
        false => (format!("This user may not read {}. ", path.display()), "r"),
    };
    let may_be_joined = |group: &&Group| {
        wanted != Wanted::Unknown
            && !POWERFUL_GROUPS.contains(&group.name.as_deref().unwrap_or_default())
    };
    // A home folder may lie anywhere, but it is never root's.
    let is_public = PUBLIC_FOLDERS.iter().any(|folder| path.starts_with(folder))
        && (*is_roots || path.starts_with("/dev"));
    let (who, step) = match (group.as_ref().filter(may_be_joined), wanted) {
        (Some(group), _) if is_public || *is_roots => join(machine, group),
        (None, Wanted::Public) if is_public => (
            "No group gives access.".to_owned(),
            Step::as_root(format!("chmod a+{rights} {}", shell(path))),
        ),
        (None, Wanted::SomeDevice) => (
            "Only its owner has access.".to_owned(),
            Step::advise(
                "run the program as root or, if that device is only a GPU, give it to the group \
                 video with a udev rule",
            ),
        ),
        _ => ("It may be private.".to_owned(), Step::advise("ask its owner for access")),
    };
    (closed + &who, step)
}

fn join(machine: &Machine, Group { id, name, members }: &Group) -> (String, Step) {
    match (name, &machine.surroundings.user, machine.surroundings.container) {
        (Some(name), Some(user), None) if members.contains(user) => (
            format!("That takes the group {name}, which this user joined after this shell began."),
            Step::advise("log in again, or restart the service that runs the program"),
        ),
        (Some(name), Some(user), None) => (
            format!("That takes the group {name}. Log in again after joining it."),
            Step::as_root(format!("usermod -aG {} {}", shell(name), shell(user))),
        ),
        (.., container) => {
            let group = name.clone().unwrap_or(format!("{id}, which has no name here"));
            // A group without a name is a sign of a container: it is the host's.
            let advice = match container.is_some() || name.is_none() {
                true => format!("start the container with --group-add {id}"),
                false => format!("run the program as a user who is in the group {id}"),
            };
            (format!("That takes the group {group}."), Step::advise(advice))
        }
    }
}
