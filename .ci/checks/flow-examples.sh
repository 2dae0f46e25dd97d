#!/usr/bin/env bash
# The example flows pass on virtual iPhones, and another XML parser agrees with their JUnit file.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

HOME=$out "${CARGO_TARGET_DIR:-target}/debug/ios-agent" test examples/flows \
  --device virtual --device virtual --junit "$out/junit.xml" | tail -n 20

python3 - "$out/junit.xml" examples/flows/*.yaml <<'PYTHON'
import sys
from xml.etree import ElementTree

cases = ElementTree.parse(sys.argv[1]).findall("testsuite/testcase")
passed = {case.get("file") for case in cases if case.find("failure") is None and case.find("skipped") is None}
assert passed == set(sys.argv[2:]), passed
PYTHON
