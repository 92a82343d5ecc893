# shellcheck shell=bash
# For scripts that start an installed Weft on a display and a session bus of their own.

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# use_home DIR: keeps the user's settings, notes and default applications out of it.
use_home() {
  mkdir -p "$1"
  export HOME=$1 LC_ALL=C.UTF-8 GDK_BACKEND=x11 GIO_USE_VFS=local GSK_RENDERER=cairo GTK_A11Y=none
  unset XDG_{CACHE,CONFIG,DATA,STATE}_HOME XDG_{CONFIG,DATA}_DIRS GSETTINGS_SCHEMA_DIR LANGUAGE
}

# find_window TITLE: waits for it, and prints its id. TITLE is a regular expression.
find_window() {
  timeout 60 xdotool search --sync --onlyvisible --limit 1 --name "^$1\$" ||
    fail "No window is called '$1'"
}

# wait_until COMMAND...: fails if it has not succeeded within a minute.
wait_until() {
  local try
  for ((try = 0; try < 600; try++)); do
    "$@" && return
    sleep 0.1
  done
  return 1
}

# has_quit APP_ID
has_quit() {
  gdbus call --session --dest org.freedesktop.DBus --object-path / \
    --method org.freedesktop.DBus.NameHasOwner "$1" | grep -q false
}

# find_client WINDOW: something that only the windows of one process share. Their pid would not do,
# because Weft has the same one in every sandbox.
find_client() {
  xprop -id "$1" WM_CLIENT_LEADER | grep -o '0x.*'
}

# open_two_files TRACE: as a file manager does. Both must end up in one process.
open_two_files() {
  local first second
  cp "$1" "$HOME/trace.dat"
  cp "$1" "$HOME/second.trace.dat"

  gio open "$HOME/trace.dat"
  first=$(find_client "$(find_window 'trace\.dat')")
  gio open "$HOME/second.trace.dat"
  second=$(find_client "$(find_window 'second\.trace\.dat')")
  [[ $first == "$second" ]] || fail "The second file started another process"
}

# quit_application APP_ID
quit_application() {
  gapplication action "$1" quit
  wait_until has_quit "$1" || fail "Weft did not quit"
}
