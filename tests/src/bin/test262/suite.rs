//! A checkout of the suite: its tests, its harness, and what is out of scope.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use tackjs::read_source;
use tackjs_tests::files_under;

use crate::metadata::Metadata;

/// Features that Tack leaves out, beside the proposed ones and Intl.
const UNSUPPORTED: [&str; 3] = ["Temporal", "tail-call-optimization", "IsHTMLDDA"];
/// Proposed features that Tack has, because the web relies on them.
const SUPPORTED_PROPOSALS: [&str; 1] = ["legacy-regexp"];

/// The paths of the matching tests, relative to the `test` folder.
pub fn find_tests(checkout: &Path, filters: &[String]) -> io::Result<Vec<String>> {
    let root = checkout.join("test");
    let is_test = |path: &Path, is_folder| {
        let text = path.to_string_lossy();
        is_folder || (text.ends_with(".js") && !text.contains("_FIXTURE"))
    };
    let files =
        files_under(&root, &is_test).map_err(|cause| io::Error::other(format!("{}: {cause}", root.display())))?;
    let names = files.iter().filter_map(|path| Some(path.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/")));
    let matches = |name: &String| filters.iter().any(|filter| name.contains(filter.trim_start_matches("test/")));
    Ok(names.filter(|name| filters.is_empty() || matches(name)).collect())
}

pub struct Suite {
    checkout: PathBuf,
    excluded_features: Vec<String>,
    harness: HashMap<String, String>,
}

impl Suite {
    pub fn open(checkout: &Path) -> io::Result<Suite> {
        let features = read_source(checkout.join("features.txt")).map_err(io::Error::other)?;
        let proposed = features.split("## Standard language features").next().unwrap_or_default();
        let proposed = proposed.lines().filter_map(|line| line.split('#').next()).map(str::trim);
        let excluded = proposed.filter(|feature| !feature.is_empty() && !SUPPORTED_PROPOSALS.contains(feature));
        let excluded_features = excluded.chain(UNSUPPORTED).map(String::from).collect();
        Ok(Suite { checkout: checkout.into(), excluded_features, harness: HashMap::new() })
    }

    pub fn path_of(&self, test: &str) -> PathBuf {
        self.checkout.join("test").join(test)
    }

    /// Whether a test is out of scope. So is one that needs an agent that cannot block, for Tack's always can.
    pub fn excludes(&self, test: &str, metadata: &Metadata<'_>) -> bool {
        let is_excluded = |feature: &&str| self.excluded_features.iter().any(|excluded| excluded == feature);
        test.contains("intl402/") || metadata.features.iter().any(is_excluded) || metadata.has_flag("CanBlockIsFalse")
    }

    /// The text of a harness file.
    pub fn harness(&mut self, name: &str) -> tackjs::Result<&str> {
        if !self.harness.contains_key(name) {
            self.harness.insert(name.into(), read_source(self.checkout.join("harness").join(name))?);
        }
        Ok(&self.harness[name])
    }
}
