//! From the bytes of a file to source text.

use std::path::Path;

use encoding_rs::UTF_8;

use crate::{Error, Result};

/// Decodes a source file: UTF-8 with or without a byte order mark, or UTF-16 with one. `name` is for the error.
pub fn decode_source(name: &str, bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    // No script starts with a NUL, and nearly all UTF-16 has one in its first character.
    if encoding == UTF_8 && bytes.iter().take(2).any(|&byte| byte == 0) {
        return Err(Error::host(format!("cannot read {name}: it looks like UTF-16, but has no byte order mark")));
    }
    if !is_malformed {
        return Ok(text.into_owned());
    }
    // Where the decoder first gave up. An earlier U+FFFD that the file really has is rare enough to be ignored.
    let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
    Err(Error::host(format!(
        "cannot read {name}: line {line} is not valid {}; save the file as UTF-8, or as UTF-16 with a byte order mark",
        encoding.name()
    )))
}

/// Reads a source file and [decodes](decode_source) it.
pub fn read_source(path: impl AsRef<Path>) -> Result<String> {
    let name = path.as_ref().to_string_lossy();
    let bytes = std::fs::read(&path).map_err(|cause| Error::host(format!("cannot read {name}: {cause}")))?;
    decode_source(&name, &bytes)
}
