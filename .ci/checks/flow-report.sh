#!/usr/bin/env bash
# In Chromium, a failed flow's HTML report shows its pictures, fits a phone's width, and holds no markup or secret of the app's.
set -euo pipefail
agent=$(realpath "${CARGO_TARGET_DIR:-target}/debug/ios-agent")
if ! command -v chromium >/dev/null; then
  { apt-get update && apt-get install --yes --no-install-recommends chromium; } >/dev/null
fi
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
cd "$out"

cat >flow.yaml <<'YAML'
appId: com.example.shop
---
- launchApp
- tapOn: { id: email }
- inputText: <img class=planted src=x>
- tapOn: { id: password }
- inputText: ${WORD}
- assertTrue: ${WORD.length === 0}
YAML
if HOME=$out "$agent" test flow.yaml --device virtual -e WORD=canary-123 --report report >console.txt; then
  echo "the flow was meant to fail" >&2
  exit 1
fi
if grep -r canary console.txt report .ios-mcp; then exit 1; fi

# The report forbids scripts, so a page around it does the measuring.
cat >probe.html <<'HTML'
<iframe src="report/index.html" width="390" onload="
  const page = this.contentDocument, root = page.documentElement;
  document.title = [
    [...page.images].filter(image => image.naturalWidth && image.offsetWidth).length + ' pictures',
    page.querySelectorAll('.planted').length + ' planted',
    page.querySelector('.failure').innerText.includes('<img class=planted') ? 'text kept' : 'text lost',
    root.scrollWidth <= root.clientWidth ? 'fits' : 'overflows',
  ].join(', ')"></iframe>
HTML
HOME=$out chromium --headless --no-sandbox --disable-background-networking --host-resolver-rules="MAP * ~NOTFOUND" \
  --allow-file-access-from-files --dump-dom "file://$out/probe.html" 2>/dev/null >dom.html
seen=$(sed -n 's|.*<title>\(.*\)</title>.*|\1|p' dom.html)
echo "$seen"
[ "$seen" = "6 pictures, 0 planted, text kept, fits" ]
