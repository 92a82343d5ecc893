# shellcheck shell=bash
# What the tests in the guest share. Each sources it with the build folder as $1.

if [[ ! -d /run/in-guest ]]; then
  echo "This would trace the machine itself. Use tests/guest/run." >&2
  exit 1
fi

tracefs=/sys/kernel/tracing
# Each event takes the emulator a while to switch on.
# shellcheck disable=SC2034  # the tests use it
few_events=(--event sched:sched_switch --event sched:sched_waking)
n_failed=0

# Copies that any user can run, and that load quickly.
install -d /run/bin
install "$1/src/weft-cli" "$1/src/weft-record-helper" "$1"/tests/plant-{stall,work} /run/bin
export PATH=/run/bin:$PATH LC_ALL=C.UTF-8 XDG_CACHE_HOME=/run/home
install -d -m 1777 /run/work
cd /run/work || exit

# check WHAT COMMAND...
check() {
  if "${@:2}"; then
    echo "ok - $1"
  else
    echo "not ok - $1"
    sed 's/^/  # /' log
    ((++n_failed))
  fi
}

finish() {
  ((n_failed == 0))
}

soon() {
  local end=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < end)) || return
    sleep 0.2
  done
}

said() {
  grep -qF -- "$1" log
}

# start OPTION...: records in the background, as $recorder, and waits until events are flowing.
start() {
  : >log
  rm -f out.dat
  # Without job control, the shell would make it ignore SIGINT.
  set -m
  weft-cli record -o out.dat "$@" 2>log &
  recorder=$!
  set +m
  soon said Recording
}

# ends_with STATUS
ends_with() {
  wait "$recorder" 2>/dev/null
  (($? == $1))
}

# ask SQL [FILE]
ask() {
  weft-cli query "${2:-out.dat}" "$1" --no-cache --format csv 2>>log | tail -n +2 | tr -d '\r'
}

has_runs() {
  (($(ask 'SELECT count(*) FROM runs' "$@") > 0))
}

is_tidy() {
  [[ -z $(ls $tracefs/instances) && -z $(cat $tracefs/set_event) ]] && ! pgrep -r R,S,D weft-record >/dev/null
}
