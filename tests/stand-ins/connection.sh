# shellcheck shell=bash
# What the stand-ins for adb, hdc and ssh share. The "device" is the folder $DEVICE, where a test
# puts files to set it up, and the programs in device/.

programs=$(dirname "${BASH_SOURCE[0]}")/device
state=$(cat "$DEVICE/state" 2>/dev/null)

if [[ $state == silent ]]; then
  exec 9>"$DEVICE/running"
  flock --shared 9
  exec sleep 60
fi

# run_on_device SIGNAL WORD...: joins the words for a shell, as all three do. If the connection
# ends first, the shell's pipes close and it gets the signal, which may be 0.
run_on_device() {
  local command=${*:2} link
  signal=$1
  command=${command//\/data\//$DEVICE/data/}
  command=${command//\/sys\//$DEVICE/sys/}
  link=$(mktemp -d "$DEVICE/link.XXXXXX")
  mkfifo "$link"/{in,out,err}

  exec 3<&0
  cat <&3 >"$link/in" &
  input=$!
  cat "$link/out" &
  output=$!
  cat "$link/err" >&2 &
  errors=$!
  (
    # Every process on the device inherits this lock.
    exec 9>"$DEVICE/running"
    flock --shared 9
    PATH=$programs:$PATH exec setsid sh -c "$command"
  ) <"$link/in" >"$link/out" 2>"$link/err" 3<&- &
  shell=$!
  trap 'kill $input $output $errors 2>/dev/null; kill "-$signal" $shell 2>/dev/null' EXIT

  while kill -0 "$output" 2>/dev/null || kill -0 "$errors" 2>/dev/null; do
    [[ ! -e $DEVICE/unplugged ]] || return 255
    sleep 0.05
  done 2>/dev/null
  signal=0
  wait "$shell" 2>/dev/null
}
