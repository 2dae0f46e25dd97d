#!/usr/bin/env bash
# Every dependency comes from crates.io, under a licence that deny.toml allows.
set -euo pipefail
deny=$(mkdir -p "${CARGO_TARGET_DIR:-target}/ci" && cd "${CARGO_TARGET_DIR:-target}/ci" && pwd)/cargo-deny

[ -x "$deny/bin/cargo-deny" ] ||
  micromamba create --quiet --yes --prefix "$deny" --channel conda-forge cargo-deny=0.19.0 >/dev/null
"$deny/bin/cargo-deny" --locked check licenses sources
