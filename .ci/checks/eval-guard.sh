#!/usr/bin/env bash
# `cargo evals trend check`, then a short form of the replay suite. It never adds to the history.
set -euo pipefail

# The alias would build again, since Cargo picks other features for one package than for the workspace.
evals=${CARGO_TARGET_DIR:-target}/debug/evals

# Prints a suite's table only if it fails.
quietly() {
  local output
  output=$("$evals" run "$@") || { echo "$output"; return 1; }
  grep ' passed, ' <<<"$output"
}

"$evals" trend check
quietly --suite flow-replay --repeats 2 --unbroken
quietly --suite flow-replay --repeats 1 --task conditional --task drawn-control
