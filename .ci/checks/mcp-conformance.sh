#!/usr/bin/env bash
# The official MCP conformance suite, which cannot send a token.
set -euo pipefail
source tests/interop/mcp.sh

use_node_tools
serve_http --no-auth
expected=$PWD/tests/interop/conformance.yml
cd "$home"
if ! conformance server --url "$url" --suite all --expected-failures "$expected" >log 2>&1; then
  tail -n 100 log
  exit 1
fi
grep -A1 '^Total' log
tail -n 1 log
