#!/bin/bash
# Recording this machine, as root and as a user, and its own loopback over ssh.
# shellcheck source=tests/guest/guest.sh
. "$(dirname "$0")/guest.sh"

count_switches() {
  trace-cmd report "$1" | grep -c 'sched_switch:.*==> sched-pipe'
}

# trace-cmd has the top level, so this also shows that Weft leaves another tracer alone.
agrees_with_trace_cmd() {
  trace-cmd start -e sched:sched_switch -b 4096 >/dev/null &&
    weft-cli record -o out.dat "${few_events[@]}" -- perf bench sched pipe -l 500 >/dev/null 2>log &&
    said "Another tracer is using" && [[ $(cat $tracefs/set_event) == sched:sched_switch ]] &&
    trace-cmd stop && trace-cmd extract -o theirs.dat &>/dev/null && trace-cmd reset || return
  local ours theirs
  ours=$(count_switches out.dat) theirs=$(count_switches theirs.dat)
  echo "$ours switches, and trace-cmd has $theirs" >log
  ((ours >= 500 && ours == theirs))
}

loses_nothing_under_load() {
  local marks="echo 'B|1|load' >$tracefs/trace_marker; perf bench sched messaging -g 4 -l 60; echo E >$tracefs/trace_marker"
  echo 0 >$tracefs/tracing_on
  weft-cli record -o out.dat --preset stutter --event no:such -- sh -c "$marks" >/dev/null 2>log &&
    said "no events lost" && weft-cli info out.dat --no-cache | grep -q '^No problems'
}

is_whole() {
  [[ $(stat -c %a out.dat) == 600 && $(ask "SELECT count(*) FROM slices WHERE name = 'load'") == 1 ]] &&
    [[ $(ask "SELECT count(*) FROM threads WHERE name = 'sched-messaging' AND pid IS NULL") == 0 ]] &&
    (($(ask "SELECT count(*) FROM events WHERE text LIKE '%function=tick%'") > 0)) &&
    weft-cli info out.dat --no-cache | grep -qF "$(uname -r)"
}

stops_on_interrupt() {
  start "${few_events[@]}" && kill -INT -- "-$recorder" && ends_with 0 && has_runs && soon is_tidy
}

get_helper() {
  pgrep -P "$recorder" weft-record
}

tidies_when_killed() {
  start "${few_events[@]}" && kill -KILL "$recorder" && ends_with 137 && soon is_tidy && [[ ! -e out.dat ]]
}

keeps_what_arrived() {
  perf bench sched pipe -l 500 >/dev/null && sleep 2 && "$@" && ends_with 1 && said "What had arrived is saved" &&
    has_runs && soon is_tidy
}

tidies_when_the_helper_is_killed() {
  start "${few_events[@]}" && keeps_what_arrived kill -KILL "$(get_helper)"
}

goes_on_when_the_guard_is_killed() {
  start "${few_events[@]}" && kill -KILL "$(pgrep -P "$(get_helper)")" && kill -TERM "$recorder" && ends_with 0 &&
    has_runs && soon is_tidy
}

has_stopped_tracing() {
  [[ $(cat $tracefs/instances/*/tracing_on) == 0 ]]
}

next_run_tidies_after_all_die() {
  local helper
  start "${few_events[@]}" && helper=$(get_helper) && kill -KILL "$(pgrep -P "$helper")" "$helper" "$recorder" &&
    ends_with 137 && soon has_stopped_tracing &&
    weft-cli record -o out.dat "${few_events[@]}" --duration 100ms 2>log && soon is_tidy
}

saves_what_fits_on_a_full_disk() {
  mkdir small && mount -t tmpfs -o size=2400k small small &&
    ! weft-cli record -o small/out.dat "${few_events[@]}" -- perf bench sched pipe -l 5000 >/dev/null 2>log &&
    said "No space left" && has_runs small/out.dat && soon is_tidy
}

as_nobody() {
  setpriv --reuid nobody --regid nogroup --clear-groups "$@"
}

tells_a_user_without_rights() {
  ! as_nobody weft-cli record -o denied.dat "${few_events[@]}" --duration 100ms 2>log &&
    said "no permission to record" && said "sudo weft-cli record" && [[ ! -e denied.dat ]]
}

start_polkit() {
  sed 's|"org.freedesktop.policykit.exec.path">[^<]*|"org.freedesktop.policykit.exec.path">/run/bin/weft-record-helper|' \
    "$1"/data/*.policy >/run/weft.policy
  mount -t tmpfs actions /usr/share/polkit-1/actions && cp /run/weft.policy /usr/share/polkit-1/actions
  mkdir -p /run/dbus && dbus-daemon --system --fork
  /usr/lib/polkit-1/polkitd --no-debug &
  soon pkaction &>/dev/null
}

is_allowed() {
  as_nobody pkexec /run/bin/weft-record-helper </dev/null 2>/dev/null | grep -q weft-record
}

records_for_a_user_through_polkit() {
  echo 'polkit.addRule (function (action) { if (/\.record$/.test (action.id)) return polkit.Result.YES; });' \
    >/etc/polkit-1/rules.d/10-weft.rules
  soon is_allowed &&
    [[ $(as_nobody weft-cli record -o user.dat "${few_events[@]}" -- id -un 2>log) == nobody ]] &&
    [[ $(stat -c '%U %a' user.dat) == 'nobody 600' ]] && has_runs user.dat && soon is_tidy
}

runs_the_command_as_the_user_of_sudo() {
  [[ $(SUDO_UID=$(id -u nobody) weft-cli record -o out.dat "${few_events[@]}" -- id -un 2>log) == nobody ]] &&
    [[ $(stat -c %U out.dat) == nobody ]]
}

helper_takes_no_path() {
  printf 'event ../../x:y\nstart\n' | weft-record-helper >log
  said "error other request" && ! said started && soon is_tidy
}

# The server's commands are all BusyBox's, as on a small board.
start_sshd() {
  mkdir /run/sshd /run/board && /run/busybox --install -s /run/board
  ssh-keygen -q -t ed25519 -N '' -f /run/key
  printf '%s\n' 'ListenAddress 127.0.0.1' 'HostKey /run/key' 'AuthorizedKeysFile /run/key.pub' 'StrictModes no' \
    'PermitRootLogin yes' 'UsePAM yes' 'ForceCommand PATH=/run/board exec sh' >/run/sshd.conf
  printf '%s\n' 'Host board' 'HostName 127.0.0.1' 'User root' 'IdentityFile /run/key' 'StrictHostKeyChecking no' \
    'UserKnownHostsFile /dev/null' 'LogLevel error' 'Host closed' 'HostName 127.0.0.1' 'Port 9' >/etc/ssh/ssh_config
  /usr/sbin/sshd -f /run/sshd.conf
}

records_over_ssh() {
  weft-cli record -o out.dat --target ssh:board "${few_events[@]}" -- \
    sh -c "echo 'C|1|over ssh|7' >$tracefs/trace_marker; perf bench sched pipe -l 500" >/dev/null 2>log &&
    (($(count_switches out.dat) >= 500)) && [[ $(ask "SELECT value FROM counters WHERE name = 'over ssh'") == 7 ]] &&
    weft-cli info out.dat --no-cache | grep -q '^No problems' && soon is_tidy
}

survives_a_lost_connection() {
  start --target ssh:board "${few_events[@]}" && sleep 3 && keeps_what_arrived kill -KILL "$(pgrep -P "$recorder" ssh)"
}

tells_why_ssh_failed() {
  ! weft-cli record -o out.dat --target ssh:closed 2>log && said "ssh could not connect" && said "refused"
}

check "the switches are those of trace-cmd" agrees_with_trace_cmd
check "nothing is lost under load" loses_nothing_under_load
check "a missing event is named" said "without them: no:such"
check "the top level is left off, as it was" grep -q 0 $tracefs/tracing_on
check "the file has marks, processes, symbols and the system" is_whole
check "Ctrl+C saves, and tidies up" stops_on_interrupt
check "a kill of weft-cli leaves nothing" tidies_when_killed
check "a kill of the helper leaves only the trace" tidies_when_the_helper_is_killed
check "a kill of its guard does no harm" goes_on_when_the_guard_is_killed
check "a kill of all stops tracing, and the next run tidies up" next_run_tidies_after_all_die
check "a full disk keeps what fitted" saves_what_fits_on_a_full_disk
check "the helper takes no path" helper_takes_no_path
check "under sudo the command is the user's" runs_the_command_as_the_user_of_sudo
start_polkit "$1"
check "a user without rights is told so" tells_a_user_without_rights
check "polkit lets a user record" records_for_a_user_through_polkit
start_sshd
check "ssh records a machine that has only BusyBox" records_over_ssh
check "a lost connection keeps what has arrived" survives_a_lost_connection
check "a failure of ssh is explained" tells_why_ssh_failed
finish
