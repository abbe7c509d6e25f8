//! `ar` archives.

/// With an index that lists nothing.
pub fn archive(members: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = b"!<arch>\n".to_vec();
    let index = vec![0; 4];
    for (name, member) in
        [("/", &index)].into_iter().chain(members.iter().map(|member| ("m.o/", member)))
    {
        bytes.extend(
            format!("{name:<16}{0:<12}{0:<6}{0:<6}{0:<8}{1:<10}`\n", 0, member.len()).bytes(),
        );
        bytes.extend(member);
        bytes.resize(bytes.len().next_multiple_of(2), b'\n');
    }
    bytes
}
