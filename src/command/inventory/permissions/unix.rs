//! Permissions as Unix has them.

use std::ffi::CStr;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustix::fs::{Access, access};
use rustix::io::Errno;
use rustix::process::{getegid, geteuid};

use crate::command::inventory::facts::{Barrier, Group, Use};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Every folder and link that the system passes on its way to the file, in order, and then the file.
fn way_to(path: &Path) -> Vec<(PathBuf, Metadata)> {
    let (mut way, mut path) = (Vec::new(), std::path::absolute(path).unwrap_or_default());
    for _ in 0..MAX_LINKS {
        let mut steps = Vec::from_iter(path.ancestors());
        let mut next = None;
        while let Some(step) = steps.pop().filter(|_| next.is_none()) {
            let Ok(metadata) = step.symlink_metadata() else { return way };
            if let (Ok(target), Ok(rest)) = (step.read_link(), path.strip_prefix(step)) {
                next = Some(step.with_file_name(target).join(rest).components().collect());
            }
            way.push((step.to_owned(), metadata));
        }
        let Some(next) = next else { break };
        path = next;
    }
    way
}

/// The first file or folder whose permissions keep this user from the path.
pub fn barrier(path: &Path, purpose: Use) -> Option<Barrier> {
    let way = way_to(path);
    // A new file needs the right to write in its folder.
    let is_reached = path.exists() || purpose == Use::ReadAndWrite;
    #[allow(clippy::disallowed_methods)] // The command has no rerun lines to register.
    let home = std::env::var_os("HOME").map(PathBuf::from);
    let home = home.filter(|it| it.metadata().is_ok_and(|it| it.uid() == geteuid().as_raw()));
    way.iter().enumerate().find_map(|(index, (step, metadata))| {
        let is_last = is_reached && index + 1 == way.len();
        let (needed, group_bits) = match (metadata.is_dir(), is_last, purpose) {
            (true, false, _) => (Access::EXEC_OK, 0o010),
            (true, true, Use::ReadAndWrite) => (Access::WRITE_OK | Access::EXEC_OK, 0o030),
            (true, true, Use::Read) => (Access::READ_OK | Access::EXEC_OK, 0o050),
            (false, true, Use::Read) => (Access::READ_OK, 0o040),
            (false, true, Use::ReadAndWrite) => (Access::READ_OK | Access::WRITE_OK, 0o060),
            (false, false, _) => return None,
        };
        let has_group = metadata.mode() & group_bits == group_bits && metadata.gid() != 0;
        (access(step, needed) == Err(Errno::ACCESS)).then(|| Barrier {
            path: step.clone(),
            is_folder: metadata.is_dir(),
            is_roots: metadata.uid() == 0,
            is_at_home: home.as_ref().is_some_and(|home| step.starts_with(home)),
            group: has_group.then(|| group(metadata.gid())),
        })
    })
}

fn group(id: u32) -> Group {
    static LOOK_UP: Mutex<()> = Mutex::new(());
    let _alone = LOOK_UP.lock();
    // SAFETY: the lock keeps another look-up from overwriting the record before it is copied. Its names
    // are C strings, and its list of members ends with a null pointer.
    unsafe {
        let record = libc::getgrgid(id).as_ref();
        let text = |name: *mut libc::c_char| CStr::from_ptr(name).to_string_lossy().into_owned();
        let members = record.into_iter().filter(|it| !it.gr_mem.is_null()).flat_map(|it| {
            (0..)
                .map(|index| it.gr_mem.add(index).read_unaligned())
                .take_while(|name| !name.is_null())
        });
        Group { id, name: record.map(|it| text(it.gr_name)), members: members.map(text).collect() }
    }
}

/// Whether every user may reach and read the file, or enter the folder.
pub fn is_open_to_all(path: &Path) -> bool {
    let lets_others_pass = |(_, it): &(PathBuf, Metadata)| {
        it.is_symlink() || it.mode() & if it.is_dir() { 0o001 } else { 0o004 } != 0
    };
    path.exists() && way_to(path).iter().all(lets_others_pass)
}

/// Whether only root and this user can change what the path leads to.
pub fn is_trusted(path: &Path) -> bool {
    let user = geteuid().as_raw();
    // A group with the user's own number has no other member. One such as `users` has.
    let own_group = if getegid().as_raw() == user { user } else { 0 };
    way_to(path).iter().all(|(_, metadata)| {
        let others = if [0, own_group].contains(&metadata.gid()) { 0o002 } else { 0o022 };
        // In a sticky folder, such as /tmp, nobody can replace another user's entry.
        let is_sticky = metadata.is_dir() && metadata.mode() & 0o1000 != 0;
        [0, user].contains(&metadata.uid())
            && (metadata.is_symlink() || is_sticky || metadata.mode() & others == 0)
    })
}
