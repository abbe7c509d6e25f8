//! The file or folder whose permissions keep this user from a path.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(unix), allow(dead_code))]
pub struct Barrier {
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_roots: bool,
    /// Whether it lies in this user's own home folder.
    pub is_at_home: bool,
    /// The group whose members get past it.
    pub group: Option<Group>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(unix), allow(dead_code))]
pub struct Group {
    pub id: u32,
    pub name: Option<String>,
    pub members: Vec<String>,
}

/// What this user wants with a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    ReadAndWrite,
}
