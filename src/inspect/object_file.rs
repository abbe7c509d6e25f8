//! What the header of an object file, a member or a shared library says of its format and processor.

use object::{BinaryFormat, File, FileFlags, Object, SubArchitecture, elf};

use super::contents::{Binary, Form};
use super::reader::Window;
use crate::target::Format;
use crate::target::processor::{Architecture, Convention, Processor};

pub(super) type Parsed<'a> = File<'a, Window<'a>>;

pub(super) fn described(file: &Parsed<'_>, form: Form) -> Binary {
    let format = match file.format() {
        BinaryFormat::Elf => Format::Elf,
        BinaryFormat::MachO => Format::MachO,
        _ => Format::Coff,
    };
    let mut processor = little_endian(file.architecture(), file.sub_architecture());
    processor.big_endian = !file.is_little_endian();
    if let (Architecture::Arm, FileFlags::Elf { e_flags, .. }) =
        (processor.architecture, file.flags())
    {
        if e_flags & elf::EF_ARM_ABI_FLOAT_HARD != 0 {
            processor.convention = Convention::HardFloat;
        } else if e_flags & elf::EF_ARM_ABI_FLOAT_SOFT != 0 {
            processor.convention = Convention::SoftFloat;
        }
    }
    Binary::new(format, processor, form)
}

pub(super) fn little_endian(
    declared: object::Architecture,
    sub: Option<SubArchitecture>,
) -> Processor {
    use object::Architecture as Declared;
    let architecture = match declared {
        Declared::X86_64 => Architecture::X86_64,
        Declared::X86_64_X32 => Architecture::X32,
        Declared::I386 => Architecture::I386,
        Declared::Aarch64 => Architecture::Aarch64,
        Declared::Aarch64_Ilp32 => Architecture::Aarch64Ilp32,
        Declared::Arm => Architecture::Arm,
        Declared::Riscv64 => Architecture::Riscv64,
        Declared::Riscv32 => Architecture::Riscv32,
        Declared::PowerPc64 => Architecture::PowerPc64,
        Declared::PowerPc => Architecture::PowerPc,
        Declared::S390x => Architecture::S390x,
        Declared::LoongArch64 => Architecture::LoongArch64,
        Declared::LoongArch32 => Architecture::LoongArch32,
        Declared::Mips64 => Architecture::Mips64,
        Declared::Mips => Architecture::Mips,
        Declared::Sparc64 => Architecture::Sparc64,
        Declared::Sparc32Plus => Architecture::Sparc,
        Declared::Sparc => Architecture::Sparc,
        Declared::M68k => Architecture::M68k,
        Declared::Csky => Architecture::Csky,
        Declared::Hexagon => Architecture::Hexagon,
        _ => Architecture::Unknown,
    };
    let is_ec = sub == Some(SubArchitecture::Arm64EC);
    let convention = if is_ec { Convention::Arm64Ec } else { Convention::Usual };
    Processor { architecture, big_endian: false, convention }
}
