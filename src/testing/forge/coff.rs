//! Windows' files: objects, import libraries in both forms, and DLLs.

use super::{archive, intern};

#[derive(Clone, Copy, PartialEq)]
pub enum Machine {
    X86 = 0x14c,
    X64 = 0x8664,
    Arm64 = 0xaa64,
}

impl Machine {
    /// The names that a correct import library has for a version.
    pub fn names(self, version: &str) -> Vec<String> {
        if self == Self::X86 {
            super::super::api::stdcall_names(version)
        } else {
            super::super::api::names(version)
        }
    }

    /// A correct import library in MSVC's form.
    pub fn lib(self, version: &str) -> Vec<u8> {
        short_import(self, "OpenCL.dll", &self.names(version))
    }

    /// A correct import library in GNU's form.
    pub fn gnu_lib(self, version: &str) -> Vec<u8> {
        long_import(self, "OpenCL.dll", &self.names(version), true)
    }

    fn symbol(self, name: &str) -> String {
        if self == Self::X86 { format!("_{name}") } else { name.to_owned() }
    }
}

fn pack(fields: &[(usize, usize)]) -> Vec<u8> {
    super::pack(false, fields)
}

fn section(name: &str, address: usize, offset: usize, size: usize) -> Vec<u8> {
    let mut header = name.as_bytes().to_vec();
    header.resize(8, 0);
    header.extend(pack(&[
        (4, size),
        (4, address),
        (4, size),
        (4, offset),
        (12, 0),
        (4, 0x4000_0040),
    ]));
    header
}

/// An object with one section.
pub fn object(
    machine: Machine,
    (name, data): (&str, &[u8]),
    defined: &[String],
    undefined: &[&str],
) -> Vec<u8> {
    let (mut strings, mut symbols) = (vec![0; 4], Vec::new());
    for (symbol, section) in
        defined.iter().map(|name| (name.as_str(), 1)).chain(undefined.iter().map(|name| (*name, 0)))
    {
        let start = intern(&mut strings, &machine.symbol(symbol));
        symbols.extend(pack(&[
            (4, 0),
            (4, start),
            (4, 0),
            (2, section),
            (2, 0x20),
            (1, 2),
            (1, 0),
        ]));
    }
    let size = pack(&[(4, strings.len())]);
    strings[..4].copy_from_slice(&size);
    let header = pack(&[
        (2, machine as usize),
        (2, 1),
        (4, 0),
        (4, 60 + data.len()),
        (4, symbols.len() / 18),
        (4, 0),
    ]);
    [header, section(name, 0, 60, data.len()), data.to_vec(), symbols, strings].concat()
}

pub fn short_import(machine: Machine, dll: &str, names: &[String]) -> Vec<u8> {
    // On x86 the DLL is asked for the name without its decoration.
    let naming = if machine == Machine::X86 { 3 } else { 1 };
    let member = |name: &String| {
        let text = format!("{}\0{dll}\0", machine.symbol(name)).into_bytes();
        [
            pack(&[
                (2, 0),
                (2, 0xffff),
                (2, 0),
                (2, machine as usize),
                (4, 0),
                (4, text.len()),
                (2, 0),
                (2, naming << 2),
            ]),
            text,
        ]
        .concat()
    };
    archive(&names.iter().map(member).collect::<Vec<_>>())
}

/// `kill_at` is dlltool's option of that name.
pub fn long_import(machine: Machine, dll: &str, names: &[String], kill_at: bool) -> Vec<u8> {
    let mut members = vec![object(machine, (".idata$7", format!("{dll}\0").as_bytes()), &[], &[])];
    for name in names {
        let imported = if kill_at { name.split('@').next().unwrap() } else { name };
        members.push(object(
            machine,
            (".idata$6", format!("@\0{imported}\0").as_bytes()),
            std::slice::from_ref(name),
            &[],
        ));
    }
    archive(&members)
}

pub fn dll(machine: Machine, name: &str, exports: &[String]) -> Vec<u8> {
    const ADDRESS: usize = 0x1000;
    const OFFSET: usize = 0x200;
    let count = exports.len();
    let (tables, mut strings) = (ADDRESS + 40, Vec::new());
    let mut place = |text: &str| tables + count * 10 + intern(&mut strings, text);
    let mut data = pack(&[(12, 0), (4, place(name)), (4, 1), (4, count), (4, count)]);
    data.extend(pack(&[(4, tables), (4, tables + count * 4), (4, tables + count * 8)]));
    data.extend(pack(&vec![(4, 0x10_0000); count]));
    data.extend(exports.iter().flat_map(|export| pack(&[(4, place(export))])));
    data.extend((0..count).flat_map(|ordinal| pack(&[(2, ordinal)])));
    data.extend(strings);

    let (magic, fixed) = if machine == Machine::X86 { (0x10b, 96) } else { (0x20b, 112) };
    let mut file = [&b"MZ"[..], &pack(&[(58, 0), (4, 64)]), b"PE\0\0"].concat();
    file.extend(pack(&[(2, machine as usize), (2, 1), (12, 0), (2, fixed + 8), (2, 0x2002)]));
    file.extend(pack(&[(2, magic), (fixed - 6, 0), (4, 1), (4, ADDRESS), (4, data.len())]));
    file.extend(section(".edata", ADDRESS, OFFSET, data.len()));
    file.resize(OFFSET, 0);
    [file, data].concat()
}
