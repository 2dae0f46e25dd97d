# Runs the tests on macOS, where its own code is linked and `ps`, `sh` and sockets differ. No simulator is used.
name: macos

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: macos-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy
      - run: cargo +1.95.0 clippy --workspace --all-targets --locked -- -D warnings
      - name: Test
        run: |
          # macOS allows 256 open files by default, and each test's stand-in tools hold several.
          ulimit -n 4096
          cargo +1.95.0 test --workspace --locked --no-fail-fast
