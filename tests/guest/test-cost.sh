#!/bin/bash
# The CPU time of Weft's recorder beside that of "trace-cmd record", for the same events and work.
# shellcheck source=tests/guest/guest.sh
. "$(dirname "$0")/guest.sh"

events=(sched:sched_switch sched:sched_waking sched:sched_wakeup irq:softirq_entry irq:softirq_exit)
groups=/sys/fs/cgroup
mkdir $groups/{weft,trace-cmd}

# measure GROUP COMMAND...: prints the milliseconds that all its processes took, less the work's.
measure() {
  local before after work="echo 0 >$groups/cgroup.procs; exec perf bench sched messaging -g 4 -l $loops"
  before=$(awk '/^usage_usec/ { print $2 }' "$groups/$1/cpu.stat")
  (echo 0 >"$groups/$1/cgroup.procs" && exec "${@:2}" sh -c "$work") &>log || return
  after=$(awk '/^usage_usec/ { print $2 }' "$groups/$1/cpu.stat")
  echo $(((after - before) / 1000))
}

costs_no_more() {
  local ours theirs
  # The first round reads the programs from the host.
  for _ in 1 2; do
    ours=$(measure weft weft-cli record -o out.dat "${events[@]/#/--event=}" --) &&
      theirs=$(measure trace-cmd trace-cmd record -o theirs.dat "${events[@]/#/-e}") || return
  done
  echo "# $(ask 'SELECT count(*) FROM events') events: Weft took $ours ms of CPU, and trace-cmd $theirs ms"
  ((ours <= theirs))
}

for loops in 20 400; do
  check "it costs no more than trace-cmd, for $loops loops" costs_no_more
done
finish
