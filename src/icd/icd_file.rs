//! Reads an `.icd` file as people save it.

use crate::text::setting::next_item;

/// The library that the file names: its first line that is neither blank nor a comment.
///
/// White space, quotes, CRLF and a byte-order mark do no harm. In UTF-16 the name must be ASCII.
#[inline]
pub fn library(contents: &mut [u8]) -> Option<&[u8]> {
    let (mark, is_utf16) = match contents {
        [0xef, 0xbb, 0xbf, ..] => (3, false),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => (2, true),
        [0, ..] | [_, 0, ..] => (0, true),
        _ => (0, false),
    };
    let (mut from, mut len) = (mark, 0);
    while let Some(&byte) = contents.get(from) {
        if byte != 0 || !is_utf16 {
            *contents.get_mut(len)? = if matches!(byte, b'\r' | 0) { b'\n' } else { byte };
            len += 1;
        }
        from += 1;
    }
    let mut lines = contents.get(..len)?;
    loop {
        match next_item(&mut lines, b'\n')? {
            [b'#', ..] => {}
            line => return Some(line),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(contents: impl AsRef<[u8]>) -> Option<String> {
        library(&mut contents.as_ref().to_vec()).map(|name| String::from_utf8_lossy(name).into())
    }

    #[test]
    fn the_name_is_found_however_the_file_was_saved() {
        for text in ["N", "N\n", "N\r\n", "N\r", "N\0x", " \"N\"\t\n", "\n# why\r\nN\nother\n"] {
            let text = text.replace('N', "/a b/lib.so");
            let name = Some("/a b/lib.so".to_owned());
            for text in [format!("\u{feff}{text}"), text] {
                assert_eq!(read(&text), name, "{text:?}");
                for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                    let wide = text.replace("\0x", "");
                    assert_eq!(read(Vec::from_iter(wide.encode_utf16().flat_map(bytes))), name);
                }
            }
        }
        assert_eq!(read("/données/lib.so\n").unwrap(), "/données/lib.so");
    }

    #[test]
    fn a_blank_or_commented_out_file_names_nothing() {
        for text in ["", "\r\n", "\u{feff}", "\"\"", "#libpocl.so.2\n", "  # off"] {
            assert_eq!(read(text), None, "{text:?}");
        }
    }
}
