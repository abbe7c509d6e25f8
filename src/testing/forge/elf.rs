//! ELF shared libraries.

use super::{intern, pack};

#[derive(Clone, Copy)]
pub struct Elf {
    pub machine: usize,
    pub is_64: bool,
    pub big_endian: bool,
    pub flags: usize,
    pub soname: &'static str,
    pub libc: &'static str,
    /// Whether a local symbol follows the global ones.
    pub misplaced_local: bool,
}

impl Elf {
    pub const X86_64: Self = Self {
        machine: 62,
        is_64: true,
        big_endian: false,
        flags: 0,
        soname: "libOpenCL.so.1",
        libc: "libc.so.6",
        misplaced_local: false,
    };
    pub const X86: Self = Self { machine: 3, is_64: false, ..Self::X86_64 };
    pub const AARCH64: Self = Self { machine: 183, ..Self::X86_64 };
    pub const ARM_HARD_FLOAT: Self = Self { machine: 40, flags: 0x400, ..Self::X86 };
    pub const POWERPC64: Self = Self { machine: 21, big_endian: true, ..Self::X86_64 };
    pub const RISCV64: Self = Self { machine: 243, ..Self::X86_64 };

    /// A whole loader of a version such as `1.2`.
    pub fn loader(self, version: &str) -> Vec<u8> {
        self.exporting(&super::super::api::names(version))
    }

    pub fn exporting(self, names: &[String]) -> Vec<u8> {
        let pack = |fields: &[(usize, usize)]| pack(self.big_endian, fields);
        let (word, header_size, entry_size) = if self.is_64 { (8, 64, 64) } else { (4, 52, 40) };
        let mut strings = vec![0];
        let mut symbols = vec![0; word * 2 + 8];
        for name in names {
            let (name, about, place) =
                ([(4, intern(&mut strings, name))], [(1, 0x12), (1, 0), (2, 1)], [(word, 1); 2]);
            symbols.extend(pack(&if self.is_64 {
                [&name[..], &about, &place].concat()
            } else {
                [&name[..], &place, &about].concat()
            }));
        }
        if self.misplaced_local {
            symbols.extend(vec![0; word * 2 + 8]);
        }
        let (soname, libc) = (intern(&mut strings, self.soname), intern(&mut strings, self.libc));
        let dynamic = pack(&[14, soname, 1, libc, 0, 0].map(|value| (word, value)));

        let (mut body, mut table) = (Vec::new(), vec![0; entry_size]);
        for (kind, contents) in [(3, &strings), (11, &symbols), (6, &dynamic)] {
            let (offset, size) = (header_size + body.len(), contents.len());
            table.extend(pack(&[
                (4, 0),
                (4, kind),
                (word, 2),
                (word, 0),
                (word, offset),
                (word, size),
            ]));
            table.extend(pack(&[(4, 1), (4, 0), (word, 1), (word, 0)]));
            body.extend(contents);
        }
        let mut file =
            vec![0x7f, b'E', b'L', b'F', word as u8 / 4, 1 + u8::from(self.big_endian), 1];
        file.resize(16, 0);
        file.extend(pack(&[
            (2, 3),
            (2, self.machine),
            (4, 1),
            (word, 0),
            (word, 0),
            (word, header_size + body.len()),
        ]));
        file.extend(pack(&[
            (4, self.flags),
            (2, header_size),
            (2, 0),
            (2, 0),
            (2, entry_size),
            (2, 4),
            (2, 1),
        ]));
        [file, body, table].concat()
    }
}
