#!/bin/bash
# Uses the Weft that is installed in PREFIX. build-aux/test-install gives it a display and a bus.
set -euo pipefail
# shellcheck source=build-aux/common.sh
. "$(dirname "$0")/../../build-aux/common.sh"
# shellcheck source=tests/packaging/session.sh
. "$root/tests/packaging/session.sh"

prefix=$1
app_id=$(manifest_value id)

use_home "$prefix.home"
export GSETTINGS_BACKEND=memory G_DEBUG=fatal-criticals
cd "$HOME"

for file in "icons/hicolor/"{"scalable/apps/$app_id","symbolic/apps/$app_id-symbolic"}.svg \
  "metainfo/$app_id.metainfo.xml" man/man1/weft{,-cli}.1 bash-completion/completions/weft{,-cli}; do
  [[ -s $prefix/share/$file ]] || fail "share/$file is not installed"
done
"$prefix/bin/weft-cli" info "$root/data/demo.dat" >/dev/null

# Nothing in the environment points at the prefix yet: the program must find its own files.
"$prefix/bin/weft" --demo &
find_window 'Demo: .*' >/dev/null
quit_application "$app_id"
wait $! || fail "Weft ended with status $?"

export XDG_DATA_DIRS=$prefix/share:/usr/share
open_two_files "$root/data/demo.dat"
pid=$(xdotool getwindowpid "$(find_window 'second\.trace\.dat')")
[[ /proc/$pid/exe -ef $prefix/bin/weft ]] || fail "Another Weft opened the files"
quit_application "$app_id"
