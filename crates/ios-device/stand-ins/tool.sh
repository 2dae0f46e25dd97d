#!/bin/sh
# Linked under each tool's name. The test harness prints to standard output, so the tool gets descriptor 3.
exec "$HOME/test-binary" --ignored --nocapture --exact stand_in -- "${0##*/}" "$@" 3>&1 >/dev/null
