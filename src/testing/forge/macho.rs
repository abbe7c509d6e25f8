//! Apple's files: dylibs, fat files and text stubs.

use super::super::api;
use super::{intern, pack};

pub const X86_64: usize = 0x0100_0007;
pub const ARM64: usize = 0x0100_000c;

pub fn dylib(cpu: usize, install_name: &str, version: &str) -> Vec<u8> {
    let (mut strings, mut symbols) = (vec![0], Vec::new());
    for name in api::names(version) {
        symbols.extend(pack(
            false,
            &[(4, intern(&mut strings, &format!("_{name}"))), (1, 0xf), (1, 1), (10, 0)],
        ));
    }
    let mut name = install_name.as_bytes().to_vec();
    name.resize((name.len() + 1).next_multiple_of(8), 0);
    let identity =
        [pack(false, &[(4, 0xd), (4, 24 + name.len()), (4, 24), (12, 0)]), name].concat();
    let end = 32 + identity.len() + 24;
    let table = [2, 24, end, symbols.len() / 16, end + symbols.len(), strings.len()];
    let header = [0xfeed_facf, cpu, 0, 6, 2, end - 32, 0, 0];
    [
        pack(false, &header.map(|n| (4, n))),
        identity,
        pack(false, &table.map(|n| (4, n))),
        symbols,
        strings,
    ]
    .concat()
}

pub fn fat(slices: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let (mut header, mut body) = (vec![0xcafe_babe, slices.len()], Vec::new());
    for (cpu, slice) in slices {
        header.extend([*cpu, 0, 8 + 20 * slices.len() + body.len(), slice.len(), 0]);
        body.extend(slice);
    }
    [pack(true, &Vec::from_iter(header.into_iter().map(|n| (4, n)))), body].concat()
}

/// The system framework's stub in version 4 of the format, for targets such as `arm64-macos`.
pub fn text_stub(targets: &str) -> String {
    let symbols =
        Vec::from_iter(api::names("1.2").iter().map(|name| format!("_{name}"))).join(",\n      ");
    format!(
        "--- !tapi-tbd\ntbd-version: 4\ntargets: [ {targets} ]\n\
         install-name: '/System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL'\n\
         exports:\n  - targets: [ {targets} ]\n    symbols: [ {symbols} ]\n...\n"
    )
}
