#!/bin/bash
# The flight recorder, and stacks and samples.
# shellcheck source=tests/guest/guest.sh
. "$(dirname "$0")/guest.sh"

# within COUNT LEAST MOST
within() {
  echo "$1 should be from $2 to $3" >>log
  (($1 >= $2 && $1 <= $3))
}

# The times below are those of the planted thread. A quiet CPU's page holds a whole tick of the target, which
# lasts as long as the emulator takes.
runs_of_audio="runs WHERE name = 'audio'"

# holds_a_second FILE
holds_a_second() {
  within "$(ask "SELECT (max(start_ns) - min(start_ns)) / 1000000 FROM $runs_of_audio" "$1")" 900 1700
}

# ms_from_the_stall min|max: to its first or last run.
ms_from_the_stall() {
  ask "SELECT abs($1(start_ns) - (SELECT start_ns FROM incidents LIMIT 1)) / 1000000 FROM $runs_of_audio"
}

leads_with_the_stall() {
  [[ $(ask 'SELECT cause, culprit FROM incidents LIMIT 1' "$1") == cpu-contention,hog ]]
}

# The program runs for 4 s before the stall, and would go on for 60 s after it.
catches_a_stall() {
  weft-cli record -o out.dat "${few_events[@]}" --ring 1s --stop-on-late audio=50ms "$@" -- \
    sh -c 'echo $$ >pid && exec plant-stall 1 60' 2>log && kill "$(<pid)" &&
    said "audio waited" && leads_with_the_stall out.dat && within "$(ms_from_the_stall min)" 990 1700 &&
    within "$(ms_from_the_stall max)" 690 30000 && soon is_tidy
}

lists_each_catch() {
  weft-cli record -o all.dat "${few_events[@]}" --ring 1s --stop-on-late audio=50ms --keep-watching -- plant-stall 2 4 2>log &&
    leads_with_the_stall all-1.dat && leads_with_the_stall all-2.dat && [[ ! -e all-3.dat ]]
}

says_that_nothing_was_late() {
  weft-cli record -o out.dat "${few_events[@]}" --stop-on-late audio=500ms -- plant-stall 1 4 2>log && said "never waited that long"
}

saves_on_a_signal() {
  start "${few_events[@]}" --ring 1s -- plant-stall 0 4 && sleep 2.5 && kill -USR1 "$recorder" && ends_with 0 &&
    holds_a_second out-1.dat && holds_a_second out.dat
}

# count_samples PATTERN: those of the planted thread with such frames.
count_samples() {
  ask "SELECT count(*) FROM samples JOIN threads USING (tid) WHERE name = 'audio' AND frames LIKE '$1'"
}

# count_stacks EVENT PATTERN: those that come straight after one of its switches.
count_stacks() {
  ask "SELECT count(*) FROM (SELECT *, lag(event, 1) OVER cpu || lag(event, 2) OVER cpu AS earlier FROM events
    WHERE event != 'cpu-clock' WINDOW cpu AS (PARTITION BY event_cpu ORDER BY time_ns, event LIKE '%stack'))
    WHERE event = '$1' AND text LIKE '$2' AND earlier LIKE '%sched_switch%'
    AND event_tid IN (SELECT tid FROM threads WHERE name = 'audio')"
}

# Five late cycles of 60 ms are 300 samples. The trace must keep its names when the program is gone.
names_the_slow_function() {
  cp /run/bin/plant-work . && weft-cli record -o out.dat "${few_events[@]}" --stacks -- ./plant-work 50 2>log &&
    rm plant-work && within "$(count_samples '%rebuild_filters%mix%main%')" 270 305 &&
    weft-cli incidents out.dat --no-cache &>>log && said rebuild_filters && soon is_tidy
}

has_stacks_at_switches() {
  within "$(count_stacks kernel_stack '%do_nanosleep%')" 49 50 &&
    within "$(count_stacks user_stack '%clock_nanosleep%main%')" 49 50
}

is_read_by_trace_cmd() {
  within "$(trace-cmd report out.dat 2>>log | grep -c 'weft_sample: *period=1003009')" 270 100000
}

rings_a_running_program() {
  plant-work 0 &
  weft-cli record -o out.dat "${few_events[@]}" --stacks --ring 1s --duration 5s 2>log
  kill $! && holds_a_second out.dat && within "$(count_samples '%rebuild_filters%')" 180 500
}

samples_through_a_helper_there() {
  weft-cli record -o out.dat "${few_events[@]}" --stacks --target ssh:board -- plant-work 50 2>log &&
    within "$(count_samples '%rebuild_filters%')" 270 305 && soon is_tidy
}

# The kernel ticks 250 times a second.
samples_at_the_tick() {
  rm /run/bin/weft-record-helper &&
    weft-cli record -o out.dat "${few_events[@]}" --stacks --target ssh:board -- plant-work 50 2>log &&
    said "only a shell" && within "$(count_samples '%[unknown]%')" 60 90 &&
    within "$(count_samples '%hrtimer_interrupt%')" 0 0 &&
    within "$(count_stacks kernel_stack '%do_nanosleep%')" 49 50 && soon is_tidy
}

check "a stall is caught, and is the first incident" catches_a_stall
check "it goes on watching" lists_each_catch
check "a shorter wait is not caught" says_that_nothing_was_late
check "a signal saves the last second" saves_on_a_signal
check "samples name the function that made a thread late" names_the_slow_function
check "its sleeps have the kernel's and the user's stack" has_stacks_at_switches
check "trace-cmd reads the samples" is_read_by_trace_cmd
check "a ring has the samples of a program that ran before" rings_a_running_program

# In place of a server, which test-local.sh has.
printf '%s\n' '#!/bin/sh' 'exec sh' >/run/bin/ssh && chmod +x /run/bin/ssh
check "a stall is caught through the shell script too" catches_a_stall --target ssh:board
check "a helper on the other machine takes its samples" samples_through_a_helper_there
check "without one, the timer's tick does" samples_at_the_tick
finish
