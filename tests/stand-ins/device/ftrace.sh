# shellcheck shell=bash
# The kernel's side of atrace and hitrace.

tracing_on=$DEVICE/sys/kernel/tracing/tracing_on

is_tracing() {
  [[ $(<"$tracing_on") == 1 ]]
}

print_events() {
  local line='%16s-%s [000] d..2 50.00%s: sched_switch: prev_comm=%s prev_pid=%s prev_prio=120'
  line+=' prev_state=%s ==> next_comm=%s next_pid=%s next_prio=120\n'
  # shellcheck disable=SC2059
  printf "$line" '<idle>' 0 0100 swapper/0 0 R loom 410 loom 410 0400 loom 410 S swapper/0 0
}

print_buffer() {
  printf '# tracer: nop\n#\n# entries-in-buffer/entries-written: 2/%s   #P:1\n#\n' \
    "$(cat "$DEVICE/written" 2>/dev/null || echo 2)"
  print_events
  # The connection fails in the middle of a line.
  if [[ -e $DEVICE/cut ]]; then
    printf '   loom-410 [0'
    sleep 0.2
    touch "$DEVICE/unplugged"
    sleep 0.5
  fi
}
