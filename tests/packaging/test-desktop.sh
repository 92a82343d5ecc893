#!/bin/bash
# Validates the desktop and AppStream files, and tries the MIME types on files.
set -uo pipefail
# shellcheck source=tests/packaging/tap.sh
. "$(dirname "$0")/tap.sh"

desktop_file=$1 metainfo_file=$2 mime_file=$3 version=$4
traces=$(dirname "$0")/../traces

# Warnings do not change the exit status, so it must also say nothing.
desktop_file_is_valid() {
  local report
  report=$(desktop-file-validate "$desktop_file" 2>&1) || report+=" (failed)"
  same "$report" ""
}

# Weft has no home page. It is lent one here, so that every other rule applies in full.
metainfo_is_valid() {
  local copy=$work/${metainfo_file##*/}
  sed 's|</component>|<url type="homepage">https://example.org/</url>&|' "$metainfo_file" >"$copy"
  appstreamcli validate --no-net --explain "$copy"
}

newest_release_is_this_one() {
  same "$(grep -m1 '<release ' "$metainfo_file" | cut -d'"' -f2)" "$version"
}

mime_types_are_valid() {
  mkdir -p "$XDG_DATA_HOME/mime/packages"
  cp "$mime_file" "$XDG_DATA_HOME/mime/packages"
  same "$(update-mime-database "$XDG_DATA_HOME/mime" 2>&1)" ""
}

# has_type CONTENT NAME TYPE
has_type() {
  cp "$1" "$work/$2"
  same "$(gio info -a standard::content-type "$work/$2" | sed -n 's/.*content-type: //p')" "$3"
}

# check_type CONTENT NAME TYPE
check_type() {
  check "$2 is $3" has_type "$@"
}

export XDG_DATA_HOME=$work/share
printf '\0\1\2\3' >"$work/.binary"
printf 'Some words\n' >"$work/.words"
printf '# tracer: nop\n#\n' >"$work/.ftrace"
printf 'capturing trace... done\nTRACE:\n\x78\x9c\0' >"$work/.deflated"

check "the desktop file is valid" desktop_file_is_valid
check "the AppStream data is valid" metainfo_is_valid
check "the AppStream data has this release" newest_release_is_this_one
check "the MIME types are valid" mime_types_are_valid

# By content alone.
check_type "$WEFT_DEMO" run2.dat application/x-trace-cmd
check_type "$work/.ftrace" trace text/x-ftrace
check_type "$traces/adb-banner.txt" from-adb text/x-ftrace
check_type "$work/.deflated" from-adb-z application/x-compressed-atrace
check_type "$traces/../fuzz/found/hitrace-seed" boot.sys application/x-openharmony-trace
check_type "$traces/../fuzz/found/profiler-seed" boot.data application/x-openharmony-trace

# By name alone, as under Flatpak.
check_type "$work/.binary" trace.dat application/x-trace-cmd
check_type "$work/.binary" boot.trace.dat application/x-trace-cmd
for extension in ftrace atrace systrace; do
  check_type "$work/.words" "boot.$extension" text/x-ftrace
done
check_type "$work/.binary" boot.ctrace application/x-compressed-atrace
check_type "$work/.binary" boot.pftrace application/x-perfetto-trace
check_type "$work/.binary" boot.perfetto-trace application/x-perfetto-trace
gzip <"$work/.binary" >"$work/.packed"
check_type "$work/.packed" stall.weft application/x-weft-excerpt
check_type "$work/.binary" boot.htrace application/x-openharmony-trace

# Other programs' files stay theirs.
check_type "$work/.binary" game.dat application/octet-stream
check_type "$work/.binary" driver.sys application/octet-stream
check_type "$work/.words" trace text/plain
check_type "$work/.words" calls.trace text/plain
check_type "$work/.words" trace.txt text/plain
check_type "$work/.words" trace.json application/json

finish
