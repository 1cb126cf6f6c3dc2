//! The front matter of a test. The suite uses so little of YAML that reading it by lines is enough.

/// How a test must be run, and how it must end.
#[derive(Debug, Default, PartialEq)]
pub struct Metadata<'a> {
    pub flags: Vec<&'a str>,
    pub features: Vec<&'a str>,
    pub includes: Vec<&'a str>,
    /// The name of the error that a negative test must end with.
    pub expected_error: Option<&'a str>,
}

impl<'a> Metadata<'a> {
    pub fn parse(source: &'a str) -> Metadata<'a> {
        let block = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/")).unwrap_or_default().0;
        let lines = block.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
        let margin = lines.clone().map(indentation).min().unwrap_or(0);
        let mut metadata = Metadata::default();
        let mut key = "";
        for line in lines {
            let mut content = line.split('#').next().unwrap_or_default().trim();
            if indentation(line) == margin && !content.starts_with('-') {
                (key, content) = content.split_once(':').unwrap_or((key, content));
            }
            let items = content.trim_start_matches('-').split(['[', ']', ',', ' ']).filter(|item| !item.is_empty());
            match key {
                "flags" => metadata.flags.extend(items),
                "features" => metadata.features.extend(items),
                "includes" => metadata.includes.extend(items),
                "negative" if let Some(name) = content.strip_prefix("type:") => {
                    metadata.expected_error = Some(name.trim())
                }
                _ => {}
            }
        }
        metadata
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_kinds_of_list_and_skips_prose() {
        let source = "/*---\rinfo: |\n  flags: [raw]\nflags: [module, async]\nfeatures:\n  - a-b\n  - c\n\
                      negative:\n  phase: parse\n  type: SyntaxError\n---*/";
        let expected = Metadata {
            flags: vec!["module", "async"],
            features: vec!["a-b", "c"],
            includes: vec![],
            expected_error: Some("SyntaxError"),
        };
        assert_eq!(Metadata::parse(source), expected);
    }
}
