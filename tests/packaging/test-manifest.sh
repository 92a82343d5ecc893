#!/bin/bash
# Checks that the Flatpak has exactly the libraries that the build asks for: each is a module of the
# manifest, or is listed there as the runtime's.
# shellcheck source=tests/packaging/tap.sh
. "$(dirname "$0")/tap.sh"

tree=$(cd "$(dirname "$0")/../.." && pwd)

# list_needed TREE
list_needed() {
  find "$1/meson.build" "$1"/{src,data,ui} -name meson.build -exec cat {} + | tr -d ' \n' |
    grep -oE "(\bdependency|find_library)\('[^']+" | sed "s/^dependency('//; s/^find_library('/lib/"
}

# list_provided TREE: a module stands for its name, for what it provides, or for the module that needs it.
list_provided() {
  local manifest=$1/flatpak/weft.json module
  sed -n '/"x-libraries-of-the-runtime"/,/\]/s/^ *"\([^"]*\)",\?$/\1/p' "$manifest"
  grep -o '\.\./flatpak/[^"]*' "$manifest" | while read -r module; do
    sed -n 's/^  "\(name\|x-needed-by\|x-provides\)": "\(.*\)",$/\2/p' "$1/flatpak/$module" | tail -n 1 | tr ' ' '\n'
  done
}

# agrees TREE
agrees() {
  diff -u --label "the build" --label "the manifest" <(list_needed "$1" | sort -u) <(list_provided "$1" | sort -u)
}

# notices FILE SED_SCRIPT: that edit must make them disagree.
notices() {
  local copy
  copy=$(mktemp -d -p "$work")
  (cd "$tree" && find meson.build src data ui flatpak \( -name meson.build -o -name '*.json' \) -exec cp --parents -t "$copy" {} +)
  agrees "$copy"
  sed -i "$2" "$copy/$1"
  ! agrees "$copy"
}

check "the manifest has the build's libraries" agrees "$tree"
check "a new library is noticed" notices src/meson.build "s/dependency('zlib'),/& dependency('libcurl'),/"
check "an unused library is noticed" notices src/meson.build "/dependency('zlib')/d"
check "a lost module is noticed" notices flatpak/weft.json '/libiberty\.json/d'
finish
