#!/bin/bash
# The flight recorder.
# shellcheck source=tests/guest/guest.sh
. "$(dirname "$0")/guest.sh"

# lasts FILE LEAST MOST, in milliseconds
lasts() {
  local length
  length=$(ask 'SELECT (max(time_ns) - min(time_ns)) / 1000000 FROM events' "$1")
  echo "$1 lasts $length ms" >>log
  ((length >= $2 && length <= $3))
}

leads_with_the_stall() {
  [[ $(ask 'SELECT cause, culprit FROM incidents LIMIT 1' "$1") == cpu-contention,hog ]]
}

catches_a_stall() {
  weft-cli record -o out.dat "${few_events[@]}" --ring 1s --stop-on-late audio=50ms "$@" -- plant-stall 1 2>log &&
    said "audio waited" && leads_with_the_stall out.dat && lasts out.dat 1600 4000 && soon is_tidy
}

lists_each_catch() {
  weft-cli record -o all.dat "${few_events[@]}" --ring 1s --stop-on-late audio=50ms --keep-watching -- plant-stall 2 2>log &&
    leads_with_the_stall all-1.dat && leads_with_the_stall all-2.dat && [[ ! -e all-3.dat ]]
}

says_that_nothing_was_late() {
  weft-cli record -o out.dat "${few_events[@]}" --stop-on-late audio=500ms -- plant-stall 1 2>log && said "never waited that long"
}

saves_on_a_signal() {
  start "${few_events[@]}" --ring 1s -- plant-stall 0 && sleep 2.5 && kill -USR1 "$recorder" && ends_with 0 &&
    lasts out-1.dat 900 1700 && lasts out.dat 900 1700
}

check "a stall is caught, and is the first incident" catches_a_stall
check "it goes on watching" lists_each_catch
check "a shorter wait is not caught" says_that_nothing_was_late
check "a signal saves the last second" saves_on_a_signal

# In place of a server, which test-local.sh has.
printf '%s\n' '#!/bin/sh' 'exec sh' >/run/bin/ssh && chmod +x /run/bin/ssh
check "a stall is caught through the shell script too" catches_a_stall --target ssh:board
finish
