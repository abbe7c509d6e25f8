//! What `/proc` tells of a process that the tracer has stopped.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use object::read::elf::NativeElfFile;
use object::{Object, ObjectSegment, ObjectSymbol, ReadCache};

use crate::command::inventory::facts::{Apart, KEPT_BY_THE_SHELL};

/// The doctor's own settings, and a folder that a script may remove when it ends.
const NOT_TAKEN: [&str; 4] = ["LD_DEBUG", "LD_DEBUG_OUTPUT", "LANGUAGE", "TMPDIR"];

pub type Variables = BTreeMap<String, OsString>;

#[derive(Clone, Copy)]
pub struct Process(pub libc::pid_t);

impl Process {
    fn file(self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.0).into()
    }

    pub fn this() -> Self {
        Self(std::process::id() as libc::pid_t)
    }

    pub fn folder(self) -> Option<PathBuf> {
        self.file("cwd").read_link().ok()
    }

    /// The process that this thread belongs to.
    pub fn whole(self) -> Option<Self> {
        self.in_status("Tgid:")
    }

    pub fn parent(self) -> Option<Self> {
        self.in_status("PPid:")
    }

    fn in_status(self, key: &str) -> Option<Self> {
        let status = std::fs::read(self.file("status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        status.lines().find_map(|line| line.strip_prefix(key)?.trim().parse().ok()).map(Self)
    }

    /// Whether it is `opencl-link run`, before that becomes the program.
    pub fn is_run(self) -> bool {
        static OWN: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_exe().ok());
        let has_own_name =
            |file: PathBuf| file.file_name() == OWN.as_ref().and_then(|it| it.file_name());
        let says_run = |words: Vec<u8>| words.split(|byte| *byte == 0).nth(1) == Some(b"run");
        self.file("exe").read_link().is_ok_and(has_own_name)
            && std::fs::read(self.file("cmdline")).is_ok_and(says_run)
    }

    pub fn exists(self) -> bool {
        self.file("").exists()
    }

    /// What keeps it apart from this process, if anything does. The outer `None` is for no answer.
    pub fn apart(self) -> Option<Option<Apart>> {
        let user = |it: Self| Some(it.file("").metadata().ok()?.uid());
        let mounts = |it: Self| it.file("ns/mnt").read_link().ok();
        Some(match user(self)? {
            other if other != user(Self::this())? => Some(Apart::User(other)),
            _ => (mounts(self)? != mounts(Self::this())?).then_some(Apart::Sandbox),
        })
    }

    pub fn variables(self) -> Option<Variables> {
        let first = self.first_variables()?;
        let Some(mut present) = self.present_variables() else { return Some(first) };
        // The dynamic linker reads its own only once. A program that sets its title wipes the first ones.
        if !first.is_empty() {
            present.retain(|name, _| !name.starts_with("LD_"));
            present.extend(first.into_iter().filter(|(name, _)| name.starts_with("LD_")));
        }
        Some(present)
    }

    /// Each with the address of its first byte.
    pub fn mapped_files(self) -> Vec<(u64, PathBuf)> {
        let start = |line: &str| {
            line.split(' ').nth(2).filter(|offset| *offset == "00000000")?;
            let address = u64::from_str_radix(line.split('-').next()?, 16).ok()?;
            Some((address, line[line.find('/')?..].into()))
        };
        let maps = std::fs::read(self.file("maps")).unwrap_or_default();
        String::from_utf8_lossy(&maps).lines().filter_map(start).collect()
    }

    fn first_variables(self) -> Option<Variables> {
        let entries = std::fs::read(self.file("environ")).ok()?;
        Some(entries.split(|byte| *byte == 0).filter_map(variable).collect())
    }

    /// With what `setenv` has changed. `None` until the C library has started.
    fn present_variables(self) -> Option<Variables> {
        let memory = File::open(self.file("mem")).ok()?;
        let pointer_at = |address: u64| {
            let mut bytes = [0; size_of::<usize>()];
            memory.read_exact_at(&mut bytes, address).ok()?;
            Some(usize::from_ne_bytes(bytes) as u64).filter(|pointer| *pointer != 0)
        };
        let entry_at = |address: u64| {
            let mut reader = BufReader::new(&memory);
            reader.seek(SeekFrom::Start(address)).ok()?;
            variable(&reader.split(0).next()?.ok()?)
        };
        let list = pointer_at(self.address_of_environ()?)?;
        let entries = (list..).step_by(size_of::<usize>()).map_while(pointer_at);
        Some(entries.filter_map(entry_at).collect())
    }

    /// A program that names `environ` has its own copy, which the C library then uses.
    fn address_of_environ(self) -> Option<u64> {
        let (files, program) = (self.mapped_files(), self.file("exe").read_link().ok()?);
        let is_libc = |file: &Path| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            ["libc.so", "libc-2.", "ld-musl"].iter().any(|start| name.starts_with(start))
        };
        let own = files.iter().filter(|(_, file)| *file == program);
        own.chain(files.iter().filter(|(_, file)| is_libc(file))).find_map(|(start, file)| {
            let data = ReadCache::new(File::open(file).ok()?);
            let elf = NativeElfFile::<_>::parse(&data).ok()?;
            let mut defined = elf.dynamic_symbols().filter(|it| it.is_definition());
            let symbol = defined.find(|it| matches!(it.name(), Ok("environ" | "__environ")))?;
            start.checked_add(symbol.address())?.checked_sub(elf.segments().next()?.address())
        })
    }
}

fn variable(entry: &[u8]) -> Option<(String, OsString)> {
    let mut parts = entry.splitn(2, |byte| *byte == b'=');
    let (name, value) = (std::str::from_utf8(parts.next()?).ok()?, parts.next()?);
    let is_left = name.is_empty() || KEPT_BY_THE_SHELL.contains(&name) || NOT_TAKEN.contains(&name);
    (!is_left).then(|| (name.to_owned(), OsStr::from_bytes(value).to_owned()))
}
