#!/bin/bash
# test-wayland.sh WEFT: uses the window by keyboard under a headless Wayland compositor. A warning
# of GTK's or a fault in the protocol ends Weft, and so fails every check from there on.
# shellcheck source=tests/packaging/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=tests/packaging/session.sh
. "$(dirname "$0")/session.sh"

export XDG_RUNTIME_DIR=$work XDG_{CACHE,CONFIG,DATA}_HOME="$work" GDK_BACKEND=wayland
unset DISPLAY WAYLAND_DISPLAY
pids=()
trap 'kill "${pids[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT

# key [MODIFIER] KEY
key() {
  if (($# == 2)); then wtype -M "$1" -k "$2" -m "$1"; else wtype -k "$1"; fi
}

look() {
  grim -t ppm - | cksum
}

looks_unlike() {
  [[ $(look) != "$1" ]]
}

# changes COMMAND...: the picture must change, and Weft must live on.
changes() {
  local before
  before=$(look)
  "$@"
  wait_until looks_unlike "$before"
  kill -0 "$weft"
}

has_window() {
  swaymsg --socket "$work"/sway-ipc.*.sock --type get_tree | grep "\"name\": \"$1\""
}

has_note() {
  grep -qs "$1" "$work"/weft/notes/*
}

# Keys are lost until the incidents have been found, so it tries again.
copies_an_incident() {
  key ctrl 1
  key n
  wtype -M alt -k s -m alt -s 500 -k m -s 500
  wl-paste 2>/dev/null | grep -q 'took'
}

visits_every_pane() {
  local i
  for ((i = 0; i < 8; i++)); do
    changes key alt Next
  done
}

opens_and_closes() {
  changes key "$@"
  changes key Escape
}

bookmarks() {
  key ctrl 1
  key m
  wait_until has_window Bookmark
  wtype 'Größer als 16 ms' -k Return
  wait_until has_note 'Größer als 16 ms'
}

has_ended() {
  ! kill -0 "$weft" 2>/dev/null
}

# sway runs only as an ordinary user.
as_user=()
if ((EUID == 0)); then
  chown nobody "$work"
  as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
fi
printf '%s\n' 'xwayland disable' 'swaybg_command -' 'output * mode 1600x1200 scale 2' >"$work/sway.conf"
WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 \
  "${as_user[@]}" sway --config "$work/sway.conf" &>"$work/compositor.log" &
pids+=($!)
export WAYLAND_DISPLAY=wayland-1
wait_until test -S "$work/$WAYLAND_DISPLAY" || fail "The compositor did not start: $(cat "$work/compositor.log")"
# The seat has a keyboard only while some client provides one.
wtype -s 600000 -k Shift_L &
pids+=($!)

empty=$(look)
G_DEBUG=fatal-warnings "$1" --demo >&2 &
weft=$!
pids+=("$weft")

wait_until looks_unlike "$empty" || fail "No window appeared"
check "an incident is explained and copied" wait_until copies_an_incident
check "every pane is drawn" visits_every_pane
check "a menu opens and closes" opens_and_closes F10
check "a dialog takes text" bookmarks
key ctrl q
wait_until has_ended || kill "$weft"
wait "$weft"
check "it quits with status 0" same $? 0
finish
