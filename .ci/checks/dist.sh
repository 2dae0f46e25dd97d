#!/usr/bin/env bash
# The archive and the wheel each install programs that work from an empty folder, with man pages, completions and notices.
# Takes a folder that `cargo xtask dist` filled; with none, it packs the debug binaries.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

pack_debug_binaries() {
  local debug=${CARGO_TARGET_DIR:-target}/debug
  for program in ios-agent ios-mcp; do
    strip -o "$scratch/$program" "$debug/$program"
  done
  "$debug/xtask" dist --binaries "$scratch" --out "$scratch/dist" >/dev/null
}

# Keeps the server's input open until it has answered.
handshake() (
  mkfifo requests replies
  ios-mcp <requests >replies &
  exec 3>requests 4<replies
  echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"dist","version":"1"}}}' >&3
  read -r -t 20 reply <&4
  grep -q serverInfo <<<"$reply"
  echo '{"jsonrpc":"2.0","method":"notifications/initialized"}' >&3
  echo '{"jsonrpc":"2.0","id":2,"method":"tools/list"}' >&3
  read -r -t 20 reply <&4
  grep -q ios_tap <<<"$reply"
  exec 3>&-
  wait $!
)

try_prefix() (
  HOME=$(mktemp -d "$scratch/home.XXXXXX")
  PATH=$1/bin:/usr/bin:/bin
  cd "$HOME"
  ios-agent demo | grep "Bold Text =on" >/dev/null
  handshake
  grep -q junit "$1/share/man/man1/ios-agent-test.1"
  # shellcheck source=/dev/null
  source "$1/share/bash-completion/completions/ios-agent.bash"
  COMP_WORDS=(ios-agent test --ju) COMP_CWORD=2
  _ios__agent ios-agent --ju test
  [ "${COMPREPLY[*]}" = --junit ]
)

[ $# -gt 0 ] || pack_debug_binaries
dist=${1:-$scratch/dist}

mkdir "$scratch/archive"
tar -xzf "$dist"/*.tar.gz -C "$scratch/archive" --strip-components=1
try_prefix "$scratch/archive"

python3 -m venv --without-pip "$scratch/venv"
python3 -m pip --python "$scratch/venv/bin/python" install --quiet --no-index "$dist"/*.whl
try_prefix "$scratch/venv"

for licences in "$scratch/archive/share/doc/ios-agent" "$scratch"/venv/lib/*/site-packages/ios_mcp-*/licenses; do
  cmp LICENSE "$licences/LICENSE"
  grep -q "Bitstream Vera" "$licences/THIRD-PARTY-NOTICES"
  grep -q "quickjs/LICENSE" "$licences/THIRD-PARTY-NOTICES"
done
echo "the archive and the wheel install and run"
