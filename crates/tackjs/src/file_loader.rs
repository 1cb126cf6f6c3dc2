//! Modules from the file system.

use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::{Error, ModuleLoader, Result, read_source};

/// The characters that cannot stand for themselves in the path of a URL.
const URL_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?').add(b'`');

/// Imports files by relative path, absolute path or `file:` URL. It can read any file that the process can.
///
/// `import.meta` has `url`, `filename` and `dirname`.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileLoader;

impl FileLoader {
    /// The name that imports know this file by. Run the first module under it, or a cycle would load that one twice.
    pub fn name_of(path: impl AsRef<Path>) -> String {
        let path = path.as_ref();
        path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into_owned()
    }
}

impl ModuleLoader for FileLoader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        let failure = |cause: &str| Error::host(format!("Cannot import '{specifier}' from {referrer}: {cause}"));
        let encoded = specifier.strip_prefix("file://").unwrap_or(specifier);
        if !["./", "../", "/"].iter().any(|start| encoded.starts_with(start)) {
            return Err(failure("only paths that start with ./, ../ or / are supported"));
        }
        let folder = Path::new(referrer).parent().unwrap_or(Path::new(""));
        match folder.join(&*percent_decode_str(encoded).decode_utf8_lossy()).canonicalize() {
            Ok(path) => Ok(path.to_string_lossy().into_owned()),
            Err(cause) => Err(failure(&cause.to_string())),
        }
    }

    fn read(&self, name: &str) -> Result<String> {
        read_source(name)
    }

    fn meta(&self, name: &str) -> Vec<(String, String)> {
        let path = std::path::absolute(name).unwrap_or_else(|_| name.into());
        let file = path.to_string_lossy();
        vec![
            ("dirname".into(), path.parent().unwrap_or(&path).to_string_lossy().into_owned()),
            ("filename".into(), file.to_string()),
            ("url".into(), format!("file://{}", utf8_percent_encode(&file, URL_PATH))),
        ]
    }
}
