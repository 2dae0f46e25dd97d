# shellcheck shell=bash
# Shared by the MCP checks: the binary, a scratch home, the pinned Node tools and an HTTP server.

target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
ios_mcp=$target/debug/ios-mcp
node_tools=$target/ci/mcp-node
home=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$home"' EXIT

# The conformance suite needs Node 22 or later, so npm brings its own.
use_node_tools() {
  local packages=(
    node@24.11.1
    @modelcontextprotocol/client@2.6.0
    @modelcontextprotocol/conformance@0.2.0-alpha.12
    @modelcontextprotocol/inspector@2.19.0
  )
  if [ "$(cat "$node_tools/installed" 2>/dev/null)" != "${packages[*]}" ]; then
    npm install --silent --no-audit --no-fund --prefix "$node_tools" "${packages[@]}"
    echo "${packages[*]}" >"$node_tools/installed"
  fi
  PATH=$node_tools/node_modules/.bin:$PATH
}

# Starts the server on a free loopback port, and sets $url.
serve_http() {
  mkfifo "$home/url"
  (cd "$home" && HOME=$home exec "$ios_mcp" serve --transport http --port 0 "$@") >"$home/url" &
  server=$!
  read -r url <"$home/url"
  export url
}
