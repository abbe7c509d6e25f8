//! What a file is, judged by its contents alone.

mod archive;
mod binary;
mod linker_script;
mod reader;
mod text_stub;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use object::{FileKind, ReadRef};

use self::reader::{Input, Reader, Window};
use super::processor::Processor;
use super::reason::Reason;
use super::target::{Format, System};

/// The largest real library, a phone's whole GPU driver, has about 50 MB.
const MOST_FILE_BYTES: u64 = 512 << 20;
/// A real linker script has a few lines, and a real `.tbd` file a few kB.
const MOST_TEXT_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub(crate) enum Contents {
    /// One for each processor that the file serves.
    Libraries(Vec<Binary>),
    /// A linker script, with the files that it names.
    Script(Vec<String>),
}

/// A library for one processor.
#[derive(Clone, Debug)]
pub(crate) struct Binary {
    pub format: Format,
    pub processor: Processor,
    pub form: Form,
    /// What a program that links it asks for when it starts: the soname, install name or DLL.
    pub run_time_name: Option<String>,
    /// The system whose C runtime it needs, where that shows.
    pub built_for: Option<System>,
    /// Its `cl*` functions, without the format's underscore but with any `@N`.
    pub exports: BTreeSet<String>,
    /// What a static library leaves undefined.
    pub imports: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Shared,
    /// `decorated`: it asks the DLL for names with `@N`.
    Import {
        decorated: bool,
    },
    Static,
}

impl Binary {
    fn new(format: Format, processor: Processor, form: Form) -> Self {
        Self {
            format,
            processor,
            form,
            run_time_name: None,
            built_for: None,
            exports: BTreeSet::new(),
            imports: BTreeSet::new(),
        }
    }

    /// A symbol's name as C spells it.
    fn c_name(&self, symbol: &[u8]) -> String {
        let symbol = symbol.strip_prefix(b"__imp_").unwrap_or(symbol);
        let underscored = match self.format {
            Format::MachO => true,
            Format::Coff => self.processor.is_x86(),
            Format::Elf => false,
        };
        let bare = if underscored { symbol.strip_prefix(b"_") } else { symbol.strip_prefix(b"#") };
        text(bare.unwrap_or(symbol))
    }

    fn add_export(&mut self, symbol: &[u8]) {
        let name = self.c_name(symbol);
        if name.starts_with("cl") {
            self.exports.insert(name);
        }
    }
}

/// Reads only the tables that it needs, and never opens what is not a regular file.
pub(crate) fn file(path: &Path) -> Result<Contents, Reason> {
    let metadata =
        fs::metadata(path).map_err(|error| match (error.kind(), fs::read_link(path)) {
            (std::io::ErrorKind::NotFound, Ok(target)) => Reason::DanglingLink(target),
            (std::io::ErrorKind::NotFound, Err(_)) => Reason::Missing,
            _ => Reason::Unreadable(error),
        })?;
    if metadata.is_dir() {
        return Err(Reason::NotALibrary("a folder"));
    }
    if !metadata.is_file() {
        return Err(Reason::NotALibrary("a pipe, socket or device"));
    }
    if metadata.len() > MOST_FILE_BYTES {
        return Err(Reason::PastLimit("512 MiB for a library"));
    }
    stream(Box::new(fs::File::open(path)?), metadata.len())
}

pub(crate) fn stream(input: Box<dyn Input>, len: u64) -> Result<Contents, Reason> {
    let reader = Reader::new(input);
    let contents = contents(reader.window(len));
    if reader.is_exhausted() {
        return Err(Reason::PastLimit("16 MiB for a library's tables"));
    }
    contents
}

fn contents(data: Window<'_>) -> Result<Contents, Reason> {
    let head = data.bytes(data.size().min(256))?;
    if head.is_empty() {
        return Err(Reason::NotALibrary("an empty file"));
    }
    let magic: [&[u8]; 4] = [b"\x7fELF", b"MZ", b"!<arch>", b"!<thin>"];
    match FileKind::parse(data) {
        Ok(FileKind::MachOFat32 | FileKind::MachOFat64) => {
            let mut libraries = Vec::new();
            for slice in binary::fat_slices(data)? {
                libraries.extend(thin(slice)?);
            }
            Ok(Contents::Libraries(libraries))
        }
        Ok(_) => thin(data).map(Contents::Libraries),
        Err(error) if magic.iter().any(|magic| head.starts_with(magic)) => Err(error.into()),
        Err(_) if head.contains(&0) => Err(Reason::NotALibrary("data of an unknown kind")),
        Err(_) if data.size() > MOST_TEXT_BYTES => Err(Reason::PastLimit("1 MiB for a text file")),
        Err(_) => textual(&text(data.bytes(data.size())?)),
    }
}

fn thin(data: Window<'_>) -> Result<Vec<Binary>, Reason> {
    match FileKind::parse(data)? {
        FileKind::Archive => archive::read(data),
        FileKind::CoffImport => Err(Reason::NotALibrary("one member of an import library")),
        _ => Ok(vec![binary::shared(data)?]),
    }
}

fn textual(text: &str) -> Result<Contents, Reason> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.starts_with("---") || text.starts_with('{') && text.contains("\"tapi_tbd_version\"") {
        return text_stub::read(text).map(Contents::Libraries);
    }
    let inputs = linker_script::inputs(text);
    if inputs.is_empty() {
        let first_line = text.lines().next().unwrap_or_default();
        return Err(Reason::Text(first_line.chars().take(40).collect()));
    }
    Ok(Contents::Script(inputs))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl<'a> Window<'a> {
    /// The first `count` bytes.
    fn bytes(self, count: u64) -> Result<&'a [u8], Reason> {
        let short = |()| Reason::Damaged("it ends before its stated size".to_owned());
        self.read_bytes_at(0, count).map_err(short)
    }
}
