# Runs .ci/run, and looks the dependencies up in RustSec's advisories.
name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  run:
    runs-on: ubuntu-24.04
    # The checks install Debian's packages, as root.
    container: rust:1.95-bookworm
    timeout-minutes: 40
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends nodejs npm procps python3-pip python3-venv zip
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      # The checkout belongs to the runner's user, not to the container's.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - run: target/ci/cargo-deny/bin/cargo-deny --locked check advisories
