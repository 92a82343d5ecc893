# shellcheck shell=bash
# What the scripts of the project share. They source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034
release_dir=$root/_build/release

# manifest_value KEY: a top-level string of the Flatpak manifest.
manifest_value() {
  sed -n "s/^  \"$1\": \"\(.*\)\",\$/\1/p" "$root/flatpak/weft.json"
}

# list_packages JOB...
list_packages() {
  local job
  for job in "$@"; do
    awk -v job="$job" '$1 == job { for (i = 2; i <= NF; i++) print $i }' "$root/build-aux/packages.txt"
  done
}

is_debian() {
  grep -qsE '^ID(_LIKE)?=.*debian' /etc/os-release && command -v apt-get >/dev/null
}

# install_packages JOB...
install_packages() {
  local package missing=() as_root=()

  if ! is_debian; then
    needed="This is not Debian, so nothing is installed for you. Weft needs your distribution's"
    needed+=" equivalents of: $(list_packages "$@" | xargs)"
    return
  fi

  for package in $(list_packages "$@"); do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

failures=()

# check NAME COMMAND...: notes a failure and goes on, so that one run shows them all.
check() {
  "${@:2}" || failures+=("$1")
}

report_failures() {
  ((${#failures[@]})) || return 0
  printf 'Failed: %s\n' "${failures[@]}" >&2
  return 1
}

# Fails, saying on another distribution what has to be installed.
give_up() {
  [[ -z ${needed:-} ]] || echo "$needed" >&2
  exit 1
}

# configure DIR [MESON_OPTION...]
configure() {
  local dir=$1
  shift
  if [[ ! -f $dir/build.ninja ]]; then
    meson setup "$dir" "$root" "$@" >&2 </dev/null || give_up
  elif (($#)); then
    meson configure "$dir" "$@" >&2 </dev/null
  fi
}

# build DIR [TARGET...]
build() {
  configure "$1"
  # It yields to any tests that run beside it, and shows every file that does not compile.
  nice ninja -j "$(nproc)" -k 0 -C "$@" >&2 </dev/null || give_up
}
