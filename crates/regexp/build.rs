//! Writes the recommended emoji sequences, one a line, for the properties of strings.
//!
//! ICU4X has no such list. Linking `emojis` itself would add thousands of relocations to every process start.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut lines = Vec::new();
    for emoji in emojis::iter() {
        match emoji.skin_tones() {
            Some(variants) => lines.extend(variants.map(emojis::Emoji::as_str)),
            None => lines.push(emoji.as_str()),
        }
    }
    let directory = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(PathBuf::from(directory).join("emoji.txt"), lines.join("\n"))
}
