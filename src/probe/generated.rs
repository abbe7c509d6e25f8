//! Folders of generated files, named after their contents: made once, and never seen half-made.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use crate::error::{Cause, Error};

/// Written last. A folder that a cache cleaner has been at is made again.
const LIST: &str = "contents.txt";

/// A folder under `work_dir` with these files, and with whatever `finish` makes of them.
pub(super) fn folder(
    work_dir: Option<&Path>,
    label: &str,
    files: &[(String, Vec<u8>)],
    finish: &dyn Fn(&Path) -> Result<(), Error>,
) -> Result<PathBuf, Error> {
    static DRAFTS: AtomicUsize = AtomicUsize::new(0);

    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let work_dir = work_dir.ok_or(Cause::NoCacheFolder)?;
    let folder = work_dir.join(format!("{label}-{:016x}", hasher.finish()));
    if is_whole(&folder) {
        return Ok(folder);
    }

    let draft = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = work_dir.join(format!("draft-{}-{draft}", std::process::id()));
    let made = fill(&draft, files, finish).and_then(|()| {
        if !is_whole(&folder) {
            remove(&folder)?;
        }
        match fs::rename(&draft, &folder) {
            // Another process was first, with the same contents.
            Err(_) if is_whole(&folder) => Ok(()),
            renamed => writing(&folder, renamed),
        }
    });
    made.and(remove(&draft)).map(|()| folder)
}

fn fill(
    draft: &Path,
    files: &[(String, Vec<u8>)],
    finish: &dyn Fn(&Path) -> Result<(), Error>,
) -> Result<(), Error> {
    remove(draft)?;
    let mut list = Vec::new();
    for (name, contents) in files {
        write(&draft.join(name), contents)?;
        list.push(name.clone());
    }
    finish(draft)?;
    list.extend(super::folder::names(draft));
    write(&draft.join(LIST), list.join("\n").as_bytes())
}

fn is_whole(folder: &Path) -> bool {
    let list = fs::read_to_string(folder.join(LIST));
    list.is_ok_and(|list| list.lines().all(|name| folder.join(name).exists()))
}

pub(super) fn write(file: &Path, contents: &[u8]) -> Result<(), Error> {
    make_parent(file)?;
    writing(file, fs::write(file, contents))
}

/// Unlike `fs::copy`, it leaves out the permissions: a read-only copy could not be removed on Windows.
pub(super) fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    make_parent(to)?;
    let copied =
        fs::File::open(from).and_then(|mut from| io::copy(&mut from, &mut fs::File::create(to)?));
    writing(to, copied.map(drop))
}

pub(super) fn remove(folder: &Path) -> Result<(), Error> {
    match fs::remove_dir_all(folder) {
        Err(_) if !folder.exists() => Ok(()),
        removed => writing(folder, removed),
    }
}

fn make_parent(file: &Path) -> Result<(), Error> {
    writing(file, file.parent().map_or(Ok(()), fs::create_dir_all))
}

fn writing(path: &Path, result: io::Result<()>) -> Result<(), Error> {
    let path = path.to_owned();
    result.map_err(|cause| Cause::Write { path, cause }.into())
}
