//! What Cargo knows of the shipped packages.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::{MACOS, Result, output};

const SHIPPED: [&str; 2] = ["--package=ios-tui", "--package=ios-mcp"];

/// The part of `cargo metadata` that packing needs.
#[derive(Deserialize)]
pub struct Workspace {
    packages: Vec<Package>,
    target_directory: PathBuf,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    pub authors: Vec<String>,
    pub repository: Option<String>,
    pub manifest_path: PathBuf,
    /// Unset for our own.
    source: Option<String>,
}

impl Workspace {
    pub fn read() -> Result<Self> {
        let json = output(cargo("metadata").args(["--format-version=1", "--filter-platform=host-tuple"]))?;
        Ok(serde_json::from_str(&json)?)
    }

    pub fn root(&self) -> &Path {
        &self.workspace_root
    }

    /// Builds both binaries, and gives their folder.
    pub fn build_release(&self) -> Result<PathBuf> {
        output(cargo("build").arg("--release").args(SHIPPED).env("MACOSX_DEPLOYMENT_TARGET", MACOS))?;
        Ok(self.target_directory.join("release"))
    }

    /// Other people's crates in the binaries. The metadata alone would add those that only tests turn on.
    pub fn linked_crates(&self) -> Result<Vec<&Package>> {
        let tree =
            output(cargo("tree").args(SHIPPED).args(["--edges=normal,no-proc-macro", "--prefix=none"]))?;
        let linked: HashSet<_> = tree.lines().collect();
        let is_linked = |package: &&Package| {
            package.source.is_some() && linked.contains(&*format!("{} v{}", package.name, package.version))
        };
        Ok(self.packages.iter().filter(is_linked).collect())
    }
}

fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args([subcommand, "--locked"]);
    command
}
