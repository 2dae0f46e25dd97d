//! The licences of other people's work in the binaries.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

use super::Result;
use super::workspace::Package;

/// The last sentence is one that the IJG licence of `jpeg-encoder` requires.
const HEADING: &str = "\
ios-agent and ios-mcp contain Rust's standard library (MIT OR Apache-2.0, by the Rust Project Developers) and the
crates below. After the list comes each licence file that those crates carry, for themselves or for what they bundle.
This software is based in part on the work of the Independent JPEG Group.
";

/// Lists the crates, then gives each distinct licence text once, under the files that hold it.
pub fn gather(crates: &[&Package]) -> Result<String> {
    let is_licence = Regex::new(r"(?i)^((un)?licen[cs]e|copying|copyright|notice)")?;
    let mut notices = String::from(HEADING);
    let mut holders_of_text = BTreeMap::<_, Vec<_>>::new();
    for package in crates {
        let Package { name, version, .. } = package;
        let licence = package.license.as_ref().ok_or_else(|| format!("{name} declares no licence"))?;
        writeln!(notices, "\n{name} {version}: {licence}")?;
        for credit in package.authors.iter().chain(&package.repository) {
            writeln!(notices, "    {credit}")?;
        }
        for (file, text) in texts(&package.manifest_path.with_file_name(""), &is_licence)? {
            holders_of_text.entry(text).or_default().push(format!("{name} {version}: {file}"));
        }
    }
    let rule = "=".repeat(80);
    for (text, holders) in holders_of_text {
        writeln!(notices, "\n{rule}\n{}\n{rule}\n\n{text}", holders.join("\n"))?;
    }
    Ok(notices)
}

/// Looks at every depth, since bundled work such as a font or a C library keeps its licence beside itself.
fn texts(folder: &Path, is_licence: &Regex) -> Result<Vec<(String, String)>> {
    let mut texts = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy();
        if entry.file_type().is_file() && is_licence.is_match(&name) && !name.ends_with(".rs") {
            let text = String::from_utf8_lossy(&fs::read(entry.path())?).trim_end().to_owned();
            texts.push((entry.path().strip_prefix(folder)?.display().to_string(), text));
        }
    }
    Ok(texts)
}
