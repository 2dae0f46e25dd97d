//! Dependencies point one way, and each large library stays in one crate.

use std::fs;
use std::path::Path;

/// A crate may depend only on those before it.
const ORDER: [&str; 11] = [
    "ios-screen",
    "ios-policy",
    "ios-wda",
    "ios-device",
    "ios-session",
    "ios-flow",
    "ios-virtual",
    "ios-mcp",
    "ios-agent",
    "ios-tui",
    "ios-evals",
];

fn dependencies(name: &str) -> Vec<String> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name).join("Cargo.toml");
    let manifest: toml::Table = fs::read_to_string(manifest).unwrap().parse().unwrap();
    let targets = manifest
        .get("target")
        .and_then(toml::Value::as_table)
        .into_iter()
        .flat_map(|targets| targets.values());
    let tables = manifest
        .get("dependencies")
        .into_iter()
        .chain(targets.filter_map(|target| target.get("dependencies")));
    tables.flat_map(|table| table.as_table().unwrap().keys().cloned()).collect()
}

fn crates() -> Vec<String> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")).unwrap();
    let names = folders.map(|folder| folder.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with("ios-")).collect()
}

#[test]
fn dependencies_point_one_way() {
    let rank = |name: &str| {
        ORDER.iter().position(|known| *known == name).unwrap_or_else(|| panic!("place {name} in ORDER"))
    };
    for name in crates() {
        for dependency in dependencies(&name).iter().filter(|dependency| dependency.starts_with("ios-")) {
            assert!(rank(dependency) < rank(&name), "{name} depends on {dependency}");
            assert_ne!(name, "ios-virtual", "it must share no type with the client that it tests");
        }
    }
}

#[test]
fn the_mcp_model_and_terminal_libraries_each_stay_in_one_crate() {
    for (library, owner) in [("rmcp", "ios-mcp"), ("genai", "ios-agent"), ("ratatui", "ios-tui")] {
        let users: Vec<_> =
            crates().into_iter().filter(|name| dependencies(name).contains(&library.into())).collect();
        assert_eq!(users, [owner], "{library}");
    }
}

/// Each source file of the session, with the top-level module that it belongs to.
fn session_sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("ios-session").join("src");
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sources = entries(&root).flat_map(|module| {
        let name = module.file_stem().unwrap().to_str().unwrap().to_owned();
        let files = if module.is_dir() { entries(&module).collect() } else { vec![module] };
        files.into_iter().map(move |file| (name.clone(), fs::read_to_string(file).unwrap()))
    });
    sources.collect()
}

#[test]
fn the_sessions_modules_use_only_those_declared_before_them() {
    let sources = session_sources();
    let (_, lib) = sources.iter().find(|(module, _)| module == "lib").unwrap();
    let order: Vec<_> = lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(order.len() > 5, "{order:?}");
    for (module, text) in sources.iter().filter(|(module, _)| module != "lib") {
        for later in order.iter().skip_while(|known| *known != module).skip(1) {
            assert!(!text.contains(&format!("crate::{later}")), "{module} uses {later}");
        }
        assert!(!text.contains("crate::{"), "{module} must name each module that it uses");
        assert!(!text.contains("wda::"), "{module} must reach the device through its driver");
    }
}
