#!/usr/bin/env bash
# ios-mcp builds with no feature and with each alone, and links a feature's libraries only when it is on.
set -euo pipefail

declare -A owner=([rmcp]=server [axum]=server [clap]=server [rquickjs]=flows [ios-flow]=flows [ios-virtual]=virtual)

# Fails unless the crate links just the libraries that this feature owns.
links_only() {
  local feature=$1 linked library is_linked should
  shift
  linked=$(cargo tree --locked --edges normal --prefix none "$@")
  for library in "${!owner[@]}"; do
    if grep --quiet "^$library v" <<<"$linked"; then is_linked=yes; else is_linked=no; fi
    if [ "${owner[$library]}" = "$feature" ]; then should=yes; else should=no; fi
    if [ "$is_linked" != "$should" ]; then
      echo "$*: links $library: $is_linked, expected $should" >&2
      exit 1
    fi
  done
}

for feature in "" server flows virtual; do
  selection=(-p ios-mcp --no-default-features --features "$feature")
  links_only "$feature" "${selection[@]}"
  cargo clippy --locked --quiet "${selection[@]}" -- -D warnings
done
links_only "" -p ios-agent
echo "each feature of ios-mcp builds alone, and links only its own libraries"
