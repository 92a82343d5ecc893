# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# Prints the machine's lines for Weft's option in a trace.dat. It needs no rights.

# first_line FILE DEFAULT: sets $value.
first_line() {
  value=
  [ ! -r "$1" ] || read -r value <"$1"
  [ -n "$value" ] || value=$2
}

describe() {
  # The host's name is left out, but keeps its place: readers look for the release after it.
  echo "system kernel $(uname -s) - $(uname -rvm)"
  sed -n 's/^PRETTY_NAME="\{0,1\}\([^"]*\).*/system os \1/p' /etc/os-release
  sed -n '/^model name/{s/[^:]*: */system model /p;q;}' /proc/cpuinfo
  sed -n 's/^MemTotal: */system memory /p' /proc/meminfo
  first_line /sys/devices/system/cpu/cpu0/cpufreq/scaling_governor ''
  [ -z "$value" ] || echo "system governor $value"

  for folder in /sys/devices/system/cpu/cpu[0-9]*; do
    facts=
    for file in cpu_capacity cpufreq/cpuinfo_max_freq topology/core_id topology/physical_package_id; do
      first_line "$folder/$file" -1
      facts="$facts $value"
    done
    echo "cpu ${folder##*/cpu}$facts"
  done
  for folder in /sys/class/block/*; do
    first_line "$folder/dev" ''
    [ -z "$value" ] || echo "device $value ${folder##*/}"
  done
}
