//! The command lines and outputs of each tool that we drive.

pub(crate) mod devicectl;
pub(crate) mod go_ios;
pub(crate) mod simctl;
pub(crate) mod usbmux;
pub(crate) mod xcode;

/// A dotted version as numbers, so that 26.10 sorts after 26.9.
pub(crate) fn version_numbers(version: &str) -> Vec<u32> {
    version.trim_start_matches('v').split('.').map_while(|part| part.parse().ok()).collect()
}
