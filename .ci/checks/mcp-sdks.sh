#!/usr/bin/env bash
# The official Python and TypeScript SDKs each complete a task, and the Inspector works on both transports.
set -euo pipefail
source tests/interop/mcp.sh

python=$target/ci/mcp-python
[ -x "$python/bin/pip" ] || python3 -m venv "$python"
"$python/bin/pip" install --quiet --disable-pip-version-check mcp==2.4.1
"$python/bin/python" tests/interop/python_sdk.py "$ios_mcp"

use_node_tools
token=interop-$RANDOM
IOS_MCP_SERVER__TOKEN=$token serve_http --host 127.0.0.1
cp tests/interop/typescript_sdk.mjs "$node_tools"
node "$node_tools/typescript_sdk.mjs" "$ios_mcp" "$home" "$url" "$token"

inspect() {
  HOME=$home mcp-inspector --cli "$@" --method tools/list --strict | grep ios_steps >/dev/null
  HOME=$home mcp-inspector --cli "$@" --method tools/call --tool-name ios_open_session --tool-arg device=virtual |
    grep "virtual iPhone" >/dev/null
}
inspect "$ios_mcp" serve -e "HOME=$home" --cwd "$home"
inspect "$url" --header "Authorization: Bearer $token"
echo "Inspector, stdio and HTTP: ok"
