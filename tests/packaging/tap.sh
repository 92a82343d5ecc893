# shellcheck shell=bash
# Lets a shell script report to meson. It gets a folder, $work, that is removed when it ends.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
n_checks=0

# check NAME COMMAND...: one test, which ends at the first command in it that fails.
check() {
  local status
  n_checks=$((n_checks + 1))
  # Bash ignores `set -e` in anything that is a condition, so this must not become one.
  (
    set -e
    "${@:2}"
  ) >"$work/output" 2>&1
  status=$?
  if ((status == 0)); then
    echo "ok $n_checks $1"
  else
    echo "not ok $n_checks $1"
    sed 's/^/# /' "$work/output"
  fi
}

# same ACTUAL EXPECTED
same() {
  [[ $1 == "$2" ]] || {
    echo "Expected '$2', but got '$1'"
    return 1
  }
}

finish() {
  echo "1..$n_checks"
}
