//! Every relative link in the manual leads somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
    let files = [root.join("docs"), root].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref())).collect()
}

/// A page without its fenced code.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    heading.trim().to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let is_wanted = |line: &str| line.starts_with('#') && anchor(line.trim_start_matches('#')) == wanted;
    target.exists() && (wanted.is_empty() || prose(&target).lines().any(is_wanted))
}

fn relative_links(page: &Path) -> Vec<String> {
    let link = Regex::new(r"\]\(([^):\s]+)\)").unwrap();
    link.captures_iter(&prose(page)).map(|found| found[1].to_owned()).collect()
}

#[test]
fn every_relative_link_resolves() {
    let mut broken = Vec::new();
    for page in pages() {
        let links = relative_links(&page).into_iter().filter(|link| !resolves(&page, link));
        broken.extend(links.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let (readme, others): (Vec<_>, _) = pages().into_iter().partition(|page| page.ends_with("README.md"));
    let links = relative_links(&readme[0]);
    let unlisted: Vec<_> =
        others.iter().filter(|page| !links.iter().any(|link| page.ends_with(link))).collect();
    assert!(unlisted.is_empty(), "{unlisted:#?}");
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("a.md");
    fs::write(&page, "## `do`, and more\n```sh\n# comment\n```\n").unwrap();
    assert!(resolves(&page, "#do-and-more") && resolves(&page, "a.md#do-and-more"));
    assert!(!resolves(&page, "b.md") && !resolves(&page, "a.md#do") && !resolves(&page, "#comment"));
}
