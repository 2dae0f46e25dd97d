#!/usr/bin/env bash
# Plays the virtual iPhone's canvas game by label with real tesseract, from the shell.
set -euo pipefail
agent=$(realpath "${CARGO_TARGET_DIR:-target}/debug/ios-agent")

if [ "$(uname)" != Darwin ] && ! command -v tesseract >/dev/null; then
  { apt-get update && apt-get install --yes --no-install-recommends tesseract-ocr; } >/dev/null
fi

HOME=$(mktemp -d /tmp/ocr.XXXXXX)
cd "$HOME"
trap '"$agent" "do" close >/dev/null; rm -rf "$HOME"' EXIT

"$agent" "do" open --device virtual --app Arcade >/dev/null
refusal=$("$agent" "do" tap "Buy Coins" 2>&1) && exit 1
grep -q action_requires_approval <<<"$refusal"
"$agent" "do" steps 'tap "Start Game"' 'tap "Collect Star"' 'expect "Stars collected 1"'
"${agent%/*}/evals" run --suite canvas | grep " passed, "
