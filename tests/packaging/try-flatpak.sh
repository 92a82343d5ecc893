#!/bin/bash
# Uses the installed Flatpak, and saves its window as SCREENSHOT. flatpak/prove gives it a session.
set -euo pipefail
# shellcheck source=build-aux/common.sh
. "$(dirname "$0")/../../build-aux/common.sh"
# shellcheck source=tests/packaging/session.sh
. "$root/tests/packaging/session.sh"

screenshot=$1
app_id=$(manifest_value id)
trace=$HOME/forwarded.dat

cli() {
  flatpak run --command=weft-cli --file-forwarding "$app_id" "$@"
}

cp "$root/data/demo.dat" "$trace"
cd "$HOME"

permissions=$(flatpak info --show-permissions "$app_id")
[[ $permissions == *sockets=* && ! $permissions =~ network|filesystems|Bus\ Policy ]] ||
  fail "The permissions are: $permissions"
echo "It has no permission for files, the network or other services"

refusal=$(cli info "$trace" 2>&1) && fail "A plain path can be read"
[[ $refusal == *"weft-cli: $trace: "*"No such file"* ]] || fail "A plain path gives: $refusal"
echo "A plain path cannot be read"

forwarded=$(cli info @@ forwarded.dat @@ --format json)
piped=$(cli info - --format json <"$trace")
[[ $forwarded == *sched_switch* && $forwarded == "$piped" ]] || fail "weft-cli info gives: $forwarded"
echo "A forwarded file and standard input can"

cli render @@ "$trace" @@ -o - >piped.png
touch forwarded.png
cli render @@ "$trace" @@ -o @@ forwarded.png @@
[[ $(identify -format '%m %w' piped.png) == "PNG 1600" ]] || fail "Standard output has no picture"
cmp piped.png forwarded.png || fail "The forwarded output differs from standard output"
echo "A picture goes to standard output and to a forwarded file"

refusal=$(cli record -o - --duration 1 2>&1) && fail "It records without the permission"
[[ $refusal == *"flatpak override --user --talk-name=org.freedesktop.Flatpak $app_id" ]] || fail "Recording gives: $refusal"
# With an argument the helper only prints its usage, and touches no tracer.
usage=$("$(flatpak info --show-location "$app_id")/files/libexec/weft-record-helper" --help 2>&1) || true
[[ $usage == *"takes no arguments"* ]] || fail "Outside the sandbox the helper gives: $usage"
echo "Recording names the permission that it needs, and its helper runs outside the sandbox"

flatpak run --file-forwarding "$app_id" @@ "$trace" @@ &
window=$(find_window 'forwarded\.dat')
# The title comes before the graph, and nothing outside the window tells when that is drawn.
sleep 5
echo "The window opens a forwarded file"

xdotool windowfocus --sync "$window" sleep 1 key period ctrl+shift+s sleep 2 key alt+k
xdotool windowfocus --sync "$(find_window 'Save as Image')" sleep 2 key ctrl+a type "$HOME/saved.png"
# The portal sends no file events, so Weft can notice this only as it gets the focus back.
touch "$trace"
xdotool sleep 1 key Return
wait_until test -s saved.png || fail "No image was saved"
[[ $(identify -format %m saved.png) == PNG ]] || fail "The saved image is no PNG"
echo "An image is saved through the portal's file chooser"

xdotool windowfocus --sync "$window" sleep 3
import -window "$window" "$screenshot"
quit_application "$app_id"
wait $! || fail "Weft ended with status $?"

own=.var/app/$app_id
compgen -G "$own/data/weft/notes/*.json" >/dev/null || fail "The view was not kept"
grep -q window-size "$own/config/glib-2.0/settings/keyfile" || fail "The layout was not kept"
! compgen -G '.xdp-*' || fail "Files were left beside the trace"
echo "Notes and settings are in its own folders, and nothing is left beside the trace"

export XDG_DATA_DIRS=$FLATPAK_USER_DIR/exports/share:/usr/share
open_two_files "$trace"
quit_application "$app_id"
echo "The exported desktop file and MIME types open two files in one process"
