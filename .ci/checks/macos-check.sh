#!/usr/bin/env bash
# Type-checks, for Apple silicon, the crates that talk to macOS. Nothing is linked or run.
# Crates that compile C cannot be checked this way, and hold no code for macOS alone.
set -euo pipefail
target=aarch64-apple-darwin
tools=$(mkdir -p "${CARGO_TARGET_DIR:-target}/ci" && cd "${CARGO_TARGET_DIR:-target}/ci" && pwd)

if [ ! -d "$(rustc --print target-libdir --target "$target")" ]; then
  # conda-forge has no macOS standard library for Rust 1.95, so this check has a toolchain of its own.
  rust=$tools/rust-macos
  [ -x "$rust/bin/cargo" ] ||
    micromamba create --quiet --yes --prefix "$rust" --channel conda-forge rust=1.96.0 "rust-std-$target=1.96.0" >/dev/null
  PATH=$rust/bin:$PATH
fi

CARGO_TARGET_DIR=$tools/macos cargo check --locked --quiet --target "$target" -p ios-device -p ios-session
echo "ios-device and ios-session type-check for $target"
