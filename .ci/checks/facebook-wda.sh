#!/usr/bin/env bash
# PyPI's facebook-wda drives the virtual iPhone over HTTP.
set -euo pipefail
target=${CARGO_TARGET_DIR:-target}

python=$target/ci/facebook-wda
[ -x "$python/bin/pip" ] || python3 -m venv "$python"
"$python/bin/pip" install --quiet --disable-pip-version-check facebook-wda==1.5.4

exec 3< <(exec "$target/debug/ios-agent" virtual --port 0)
phone=$!
trap 'kill "$phone"' EXIT
read -r -t 10 -u 3 url
"$python/bin/python" tests/interop/facebook_wda.py "$url"
