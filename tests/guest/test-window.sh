#!/bin/bash
# The window's Record button, to the opened trace.
# shellcheck source=tests/guest/guest.sh
. "$(dirname "$0")/guest.sh"

press_record() {
  WEFT_IN_GUEST=1 WEFT_RECORD_HELPER=/run/bin/weft-record-helper \
    xvfb-run --auto-servernum --server-args '-screen 0 1600x1200x24' "$1/tests/test-record-button" &>log &&
    said "ok 1 " && ! said SKIP
}

check "the window records, and opens the trace" press_record "$1"
check "nothing is left" soon is_tidy
finish
