# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# What weft-record-helper does, for a machine that has only a shell, dd, sed, grep and the like. Weft
# sends this to "ssh HOST sh", and then speaks weft-tracefs-protocol.h. The rules for the instance
# and for the top level are those of weft-instance.h. Requests are data, and are never evaluated.

fail() {
  echo "error $*"
  exit 1
}

# send_text NAME: from standard input. The last sed ends a last line that has no end.
send_text() {
  echo "text $1"
  { sed 's/^/ /' && echo; } | sed '/^$/d'
}

send_file() {
  [ ! -r "$2" ] || send_text "$1" <"$2"
}

send_names() {
  send_file saved_cmdlines saved_cmdlines
  send_file saved_tgids saved_tgids
}

enter_tracefs() {
  ! grep -q '\[confidentiality\]' /sys/kernel/security/lockdown || fail lockdown
  for folder in /sys/kernel/tracing /sys/kernel/debug/tracing; do
    [ ! -w "$folder/instances" ] || { cd "$folder" && return; }
  done
  ! grep -q ' tracefs ' /proc/mounts || fail permission
  fail no-tracefs
}

top_is_taken() {
  read -r enabled <events/enable
  read -r tracer <current_tracer
  [ "$enabled" != 0 ] || [ "$tracer" != nop ]
}

top_is_wanted() {
  top_is_taken || ! (: <trace_pipe)
}

# top_holds_a_trace IS_ON
top_holds_a_trace() {
  if [ "$1" = 1 ]; then
    grep -qv -e '^#' -e tracing_mark_write trace
  else
    grep -qv '^#' trace
  fi
}

remove_instance() {
  [ -d "$1" ] || return 0
  rmdir "$1" || return
  case $1 in *-marks-on) top_is_taken || { echo 0 >tracing_on && { top_holds_a_trace 1 || : >trace; }; } ;; esac
}

remove_own_instance() {
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    ! remove_instance "$instance" || return 0
    sleep 1
  done
}

choose_instance() {
  marks=1
  for other in instances/weft-record-*; do
    remove_instance "$other" || case $other in *-marks*) marks= ;; esac
  done
  clock=$(sed 's/.*\[\(.*\)\].*/\1/' trace_clock)
  read -r is_on <tracing_on
  page_kb=4
  [ ! -e buffer_subbuf_size_kb ] || read -r page_kb <buffer_subbuf_size_kb
  case $clock in local | global | mono | mono_raw | boot | perf | tai) ;; *) marks= ;; esac
  if [ "$page_kb" != 4 ] || top_is_wanted || top_holds_a_trace "$is_on"; then
    marks=
  fi

  instance=instances/weft-record-$$${marks:+-marks}
  [ -z "$marks" ] || [ "$is_on" = 1 ] || instance=$instance-on
  [ -n "$marks" ] || { clock=local && echo note no-marks; }
}

# A second process passes the requests on as signals, and tidies up if the first is killed.
start_listener() {
  exec 3<&0
  (
    trap '' HUP PIPE
    while read -r wish; do
      if [ "$wish" = sync ]; then kill -USR1 $$; else kill -USR2 $$; fi
    done
    echo 0 >"$instance/tracing_on"
    kill -TERM $$
    remove_own_instance
  ) <&3 >/dev/null 2>&1 4>&- &
}

set_up() {
  choose_instance
  mkdir "$instance" || fail permission
  reader=
  trap '[ -z "$reader" ] || kill $reader; exec 4>&-; remove_own_instance' EXIT
  trap 'exit 1' HUP INT TERM PIPE
  exec 4>"$instance/free_buffer"
  for setting in tracing_on=0 options/disable_on_free=1 options/overwrite=1 options/stacktrace=0 \
    options/userstacktrace=0 options/record-tgid=1 "trace_clock=$clock"; do
    [ ! -e "$instance/${setting%=*}" ] || echo "${setting#*=}" >"$instance/${setting%=*}"
  done

  exact='' stacks=''
  while [ "$request" != start ]; do
    case $request in
      event) echo "$argument" >>"$instance/set_event" || echo "missing $argument" ;;
      exact) exact=1 ;;
      stacks)
        stacks=1
        { echo 'stacktrace if prev_state & 3' >>"$instance/events/sched/sched_switch/trigger" &&
          echo stacktrace >>"$instance/events/sched/sched_waking/trigger"; } || echo note no-stacks
        ;;
    esac
    read -r request argument || exit 1
  done
}

# A shell cannot use perf's events, but the timer's tick can take the kernel's stack of what runs.
sample_ticks() {
  ticks=$(grep -E ' (tick_sched_timer|tick_nohz_highres_handler|tick_nohz_handler)$' /proc/kallsyms |
    sed -n 's/^\(0*[1-9a-f][0-9a-f]*\) .*/function == 0x\1 ||/p')
  # shellcheck disable=SC2086  # the lines become one
  set -- $ticks
  [ $# -gt 0 ] && echo timer:hrtimer_expire_entry >>"$instance/set_event" &&
    echo "stacktrace if ($* function == 0) && common_pid != 0" >>"$instance/events/timer/hrtimer_expire_entry/trigger"
}

size_buffers() {
  cpus='' n_cpus=0
  for folder in per_cpu/cpu*; do
    cpus="$cpus ${folder##*/cpu}"
    [ "${folder##*/cpu}" -lt $n_cpus ] || n_cpus=$((${folder##*/cpu} + 1))
  done
  memory=$(sed -n 's/^MemTotal: *\([0-9]*\).*/\1/p' /proc/meminfo)
  size=16384
  while [ $size -gt 512 ] && [ $((size * n_cpus)) -gt $((memory / 32)) ]; do size=$((size / 2)); done
  until echo $size >"$instance/buffer_size_kb"; do
    size=$((size / 2))
    [ $size -ge 512 ] || fail memory
  done
  page=$(($(sed -n '/ data;/s/.*offset:\([0-9]*\);.*size:\([0-9]*\);.*/\1+\2/p' "$instance/events/header_page")))
}

send_metadata() {
  echo "cpus $n_cpus"
  case $(printf '\001\000' | od -An -d) in *256*) echo big-endian ;; esac
  describe | send_text description
  for file in events/header_page events/header_event trace_clock; do
    send_file "${file#*/}" "$instance/$file"
  done
  for event in print bprint bputs kernel_stack user_stack; do
    send_file "format ftrace" "events/ftrace/$event/format"
  done
  grep -q . "$instance/set_event" || fail no-events
  # The shell's own read takes a byte at a time, which many files of tracefs do not allow.
  sed 's/:/ /' "$instance/set_event" | while read -r system event; do
    send_file "format $system" "events/$system/$event/format"
  done
  send_file printk_formats printk_formats
  grep ' [tTwW] ' /proc/kallsyms | send_text kallsyms
}

# read_stats FILE: sets $entries, $bytes, $overrun, $dropped, $oldest and $now.
read_stats() {
  entries=0 bytes=0 overrun=0 dropped=0 oldest=0 now=0
  # shellcheck disable=SC2046  # it is meant to be split
  set -- $(cat "$1")
  label=
  for word; do
    case $label in
      entries:) entries=$word ;;
      bytes:) bytes=$word ;;
      overrun:) [ "$before" = commit ] || overrun=$word ;;
      events:) [ "$before" != dropped ] || dropped=$word ;;
      ts:) if [ "$before" = now ]; then now=${word%.*}${word#*.}; else oldest=${word%.*}${word#*.}; fi ;;
    esac
    before=$label label=$word
  done
}

# copy_pages FILE COUNT. It blocks if somebody else has taken them, so signals must get through.
copy_pages() {
  dd if="$1" bs="$page" count="$2" conv=sync 4>&- &
  reader=$!
  while wait $reader; status=$?; [ $status -gt 128 ] && kill -0 $reader; do :; done
  reader=
  [ $status = 0 ] || [ $status -gt 128 ] || exit 1
}

# send_cpu BUFFER FOLDER CPU ALL. A read of an empty buffer would block, so this asks only for pages
# that must be there. Some kernels count the bytes wrongly, and no event is smaller than 12 bytes.
send_cpu() {
  read_stats "$2/per_cpu/cpu$3/stats"
  lost=$((lost + overrun + dropped)) until=$now rounds=0
  while [ "$entries" -gt 0 ] && [ "$oldest" -le "$until" ] && [ $((rounds += 1)) -le 200 ]; do
    count=$((entries * 12 / page))
    [ ${#bytes} -gt 9 ] || [ "$bytes" -gt $((entries * 256)) ] || [ $((bytes / page)) -le $count ] || count=$((bytes / page))
    [ $count -gt 0 ] || [ -n "$4" ] || return 0
    [ $count -gt 0 ] || count=1
    echo "pages $1 $3 $((count * page))"
    copy_pages "$2/per_cpu/cpu$3/trace_pipe_raw" $count
    [ -n "$4" ] || return 0
    read_stats "$2/per_cpu/cpu$3/stats"
  done
}

let_go_of_marks() {
  marks=
  echo note marks-taken
}

# send_pages ALL
send_pages() {
  lost=0
  if [ -n "$marks" ] && top_is_wanted; then let_go_of_marks; fi
  for cpu in $cpus; do
    send_cpu 0 "$instance" "$cpu" "$1"
    [ -z "$marks" ] || send_cpu 1 . "$cpu" "$1"
  done
  echo "tick $lost"
}

record() {
  if [ -n "$marks" ] && { top_is_wanted || top_holds_a_trace 1; }; then let_go_of_marks; fi
  if [ -n "$marks" ]; then
    expanded=$(sed -n 's/.*expanded: \([0-9]*\).*/\1/p' buffer_size_kb)
    [ -z "$expanded" ] || echo "$expanded" >buffer_size_kb
    : >trace
    echo 1 >tracing_on
  fi
  echo 1 >"$instance/tracing_on"
  echo started

  ticks=0
  while [ -z "$wants_stop" ]; do
    sleep 0.5 4>&- || sleep 1 4>&-
    if [ -n "$wants_sync" ]; then
      wants_sync=
      send_pages 1
      send_names
      echo synced
    else
      send_pages "$exact"
      # So that a connection that is lost leaves some.
      [ $(((ticks += 1) % 20)) != 2 ] || send_names
    fi
  done
  echo 0 >"$instance/tracing_on"
  send_pages 1
  send_names
}

# Only the helper has the user's stacks, so it takes over if the machine has one that runs.
hand_over() {
  for helper in "$(command -v weft-record-helper)" /usr/libexec/weft-record-helper /usr/local/libexec/weft-record-helper; do
    if "$helper" </dev/null | grep -q '^weft-record 1$'; then
      describe | send_text description
      exec "$helper"
    fi
  done
}

main() {
  exec 2>/dev/null
  export LC_ALL=C
  printf '\nweft-record 1\n'
  enter_tracefs
  [ -z "${wants_helper-}" ] || hand_over
  read -r request argument || exit 1
  if [ "$request" = list ]; then
    send_file available_events available_events
    echo "done"
    return
  fi

  renice -n -20 -p $$ >/dev/null
  set_up
  wants_stop='' wants_sync=''
  trap 'wants_sync=1' USR1
  trap 'wants_stop=1' USR2
  start_listener
  size_buffers
  [ -z "$stacks" ] || sample_ticks || stacks=
  send_metadata
  [ -z "$stacks" ] || echo sampling ticks
  record
  exec 4>&-
  remove_own_instance
  echo "done"
}
