#!/bin/bash
# Holds the man pages and the completion against what the programs say in --help.
set -uo pipefail
# shellcheck source=tests/packaging/tap.sh
. "$(dirname "$0")/tap.sh"

weft=$(realpath "$1") weft_cli=$(realpath "$2") weft_page=$3 cli_page=$4 completion=$(realpath "$5")

list_commands() {
  "$weft_cli" --help | awk '/^Commands:/ { inside = 1; next } !NF { inside = 0 } inside { print $1 }'
}

# list_options COMMAND...
list_options() {
  "$@" --help | grep -oE '^  (-., )?--[a-z0-9-]+' | grep -oE -e '-[a-zA-Z0-9-]+'
}

# has_entries PAGE WORD...: a mention in passing is not enough; each must head a paragraph.
has_entries() {
  local headings word status=0
  headings=$(sed -nE '/^\.TP/ { n; s/\\f[BIRP]/ /g; s/\\-/-/g; s/[ ",]+/\n/g; p }' "$1")
  (($# > 1))
  for word in "${@:2}"; do
    grep -qxF -e "$word" <<<"$headings" || {
      echo "${1##*/} has no entry for $word"
      status=1
    }
  done
  return $status
}

# has_options PAGE COMMAND...
has_options() {
  local options
  mapfile -t options < <(list_options "${@:2}")
  has_entries "$1" "${options[@]}"
}

pages_are_well_formed() {
  same "$(groff -man -ww -z -Tutf8 "$weft_page" "$cli_page" 2>&1)" ""
}

# offers PROGRAM WORD...: what Tab offers after the last word, sorted. Bash makes "=" a word.
offers() (
  set +eu
  # shellcheck source=/dev/null
  . /usr/share/bash-completion/bash_completion
  # shellcheck source=/dev/null
  . "$completion"
  cd "$work/files" || exit

  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
  COMP_LINE=${COMP_LINE// = /=}
  COMP_POINT=${#COMP_LINE}
  read -r _ _ function _ < <(complete -p "${1##*/}")
  "$function" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" 2>/dev/null
  printf '%s\n' "${COMPREPLY[@]}" | sort | paste -sd' '
)

# completes EXPECTED PROGRAM WORD...
completes() {
  same "$(offers "${@:2}")" "$1"
}

# The values are written in the completion, so weft-cli must confirm them.
# takes_what_is_offered OPTION COMMAND [ARGUMENT...]
takes_what_is_offered() {
  local value values
  read -ra values < <(offers "$weft_cli" "$2" "$1" "")
  ((${#values[@]} > 1))
  for value in "${values[@]}"; do
    "$weft_cli" "${@:2}" "$WEFT_DEMO" "$1" "$value" >/dev/null || same $? 3
  done
}

mapfile -t commands < <(list_commands)
mkdir "$work/files"
touch "$work/files/"{trace.dat,notes.json}

check "the man pages are well formed" pages_are_well_formed
check "weft(1) has every option" has_options "$weft_page" "$weft"
check "weft-cli(1) has every command" has_entries "$cli_page" "${commands[@]}"
for command in "${commands[@]}"; do
  check "weft-cli(1) has every option of $command" has_options "$cli_page" "$weft_cli" "$command"
done

check "completes weft's options" completes --demo "$weft" --d
check "completes weft's files" completes trace.dat "$weft" t
check "completes every command" completes "$(list_commands | sort | paste -sd' ')" "$weft_cli" ""
check "completes a command's start" completes "slice-totals slices" "$weft_cli" sl
check "completes a command's options" completes "--all" "$weft_cli" markers --al
check "leaves out other commands' options" completes "" "$weft_cli" info --al
check "completes an option that has a letter too" completes --output= "$weft_cli" render --ou
check "completes a value" completes "csv json text" "$weft_cli" info --format ""
check "completes a value after =" completes "pdf png" "$weft_cli" render --as = p
check "completes a trace" completes "notes.json trace.dat" "$weft_cli" info ""
check "completes a file after =" completes notes.json "$weft_cli" markers --notes = n
check "offers formats that exist" takes_what_is_offered --format info
check "offers picture types that exist" takes_what_is_offered --as render -o -
check "offers report types that exist" takes_what_is_offered --as report --dry-run
check "offers severities that exist" takes_what_is_offered --fail-on markers

finish
