# Checks what we assume of Xcode and WebDriverAgent against a real simulator.
name: simulator

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # Xcode changes under us, whether or not we do.
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: simulator-${{ github.ref }}
  cancel-in-progress: true

jobs:
  selftest:
    runs-on: macos-latest
    timeout-minutes: 60
    defaults:
      run:
        # Named, so that a failure in a pipeline fails its step.
        shell: bash
    env:
      IOS_MCP_SIMULATOR__SHOW_WINDOW: "false"
      # A hosted runner starts its first test far more slowly than a desk does.
      IOS_MCP_WDA__STARTUP_TIMEOUT_S: "400"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install 1.95.0 --profile minimal
          cargo +1.95.0 build --locked --release -p ios-tui
          echo "$PWD/target/release" >>"$GITHUB_PATH"
      - run: ios-agent prepare-wda simulator
      - name: Boot an iPhone of the runtime that this Xcode builds for
        run: |
          runtime=com.apple.CoreSimulator.SimRuntime.iOS-$(xcrun --sdk iphonesimulator --show-sdk-version | tr . -)
          udid=$(xcrun simctl list devices available --json |
            jq -er --arg runtime "$runtime" 'first(.devices[$runtime][] | select(.name | startswith("iPhone"))).udid')
          xcrun simctl bootstatus "$udid" -b
          echo "SIMULATOR=$udid" >>"$GITHUB_ENV"
      - run: ios-agent doctor --device "$SIMULATOR"
      - run: ios-agent selftest --device "$SIMULATOR" | tee -a "$GITHUB_STEP_SUMMARY"
