//! A Python wheel that holds the binaries and no Python, so that `uvx` and `pipx` can install them.
//!
//! The format: <https://packaging.python.org/en/latest/specifications/binary-distribution-format/>.

use std::env::consts::{ARCH, OS};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use regex::bytes::Regex;
use ring::digest::{SHA256, digest};
use walkdir::WalkDir;

use super::{LICENCES, MACOS, Result, VERSION, folder, output};

/// Moves an installation prefix's files into a wheel in `out`, and gives the wheel's path.
pub fn pack(prefix: &Path, out: &Path) -> Result<PathBuf> {
    let (name, tag) = (format!("ios_mcp-{VERSION}"), format!("py3-none-{}", platform(&prefix.join("bin"))?));
    let root = prefix.with_file_name("wheel");
    let (data, info) = (root.join(format!("{name}.data")), folder(root.join(format!("{name}.dist-info")))?);

    fs::rename(prefix.join(LICENCES), info.join("licenses"))?;
    fs::rename(prefix.join("share"), folder(data.join("data"))?.join("share"))?;
    fs::rename(prefix.join("bin"), data.join("scripts"))?;
    fs::write(info.join("METADATA"), format!(include_str!("METADATA.in"), version = VERSION))?;
    let about = format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\nTag: {tag}\n");
    fs::write(info.join("WHEEL"), about)?;
    fs::write(info.join("RECORD"), format!("{}{name}.dist-info/RECORD,,\n", record(&root)?))?;

    // `zip` would add to a file that is already there, so this one is made afresh and copied.
    let (fresh, wheel) = (prefix.with_file_name("wheel.zip"), out.join(format!("{name}-{tag}.whl")));
    output(Command::new("zip").current_dir(&root).arg("-qrXD").arg(&fresh).arg("."))?;
    fs::copy(fresh, &wheel)?;
    Ok(wheel)
}

/// Each file's hash and size.
fn record(root: &Path) -> Result<String> {
    let mut record = String::new();
    for entry in WalkDir::new(root).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let (path, bytes) = (entry.path().strip_prefix(root)?.display(), fs::read(entry.path())?);
            let hash = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, &bytes));
            writeln!(record, "{path},sha256={hash},{}", bytes.len())?;
        }
    }
    Ok(record)
}

/// The tag that keeps installers from choosing this wheel on a system too old to run it.
fn platform(binaries: &Path) -> Result<String> {
    if OS == "macos" {
        return Ok(format!("macosx_{}_{}", MACOS.replace('.', "_"), ARCH.replace("aarch64", "arm64")));
    }
    let mut newest = None;
    for binary in fs::read_dir(binaries)? {
        newest = newest.max(newest_glibc(&fs::read(binary?.path())?)?);
    }
    Ok(format!("manylinux_2_{}_{ARCH}", newest.ok_or("a wheel needs binaries that use glibc")?))
}

/// The highest `N` among the `GLIBC_2.N` symbol versions that a binary names.
fn newest_glibc(binary: &[u8]) -> Result<Option<u32>> {
    let version = Regex::new(r"GLIBC_2\.([0-9]+)")?;
    Ok(version.captures_iter(binary).filter_map(|found| str::from_utf8(&found[1]).ok()?.parse().ok()).max())
}

#[cfg(test)]
mod tests {
    use super::newest_glibc;

    #[test]
    fn glibc_versions_compare_as_numbers() {
        assert_eq!(newest_glibc(b"\xff\0GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0").unwrap(), Some(34));
        assert_eq!(newest_glibc(b"\0ld-musl\0").unwrap(), None);
    }
}
