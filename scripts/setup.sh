# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${ANTIBASE_BUILD:-$root/build}
build_packages=(g++ cmake ninja-build pkg-config libzstd-dev libxxhash-dev libcli11-dev libfmt-dev nlohmann-json3-dev
  libpugixml-dev libedit-dev libcpp-httplib-dev libssl-dev libbrotli-dev zlib1g-dev libgtest-dev)
command -v npm >/dev/null || build_packages+=(npm)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
  local package missing=()
  for package in "$@"; do
    # dpkg-query prints one line for each architecture of a library, and any one of them will do.
    grep -qx installed <<<"$(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null)" ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "These packages are missing. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

name_missing_packages() {
  local need missing=()
  for need in "${CXX:-c++}" cmake pkg-config; do
    command -v "$need" >/dev/null || missing+=("$need")
  done
  for need in zstd:zstd.h xxHash:xxhash.h CLI11:CLI/Version.hpp fmt:fmt/core.h \
    nlohmann-json:nlohmann/json_fwd.hpp pugixml:pugixml.hpp libedit:editline/readline.h cpp-httplib:httplib.h \
    GoogleTest:gtest/gtest.h; do
    "${CXX:-c++}" -std=c++20 -E -x c++ - <<<"#include <${need#*:}>" >/dev/null 2>&1 || missing+=("${need%:*}")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Install these, with their development files, and run this again: ${missing[*]}" >&2
  exit 1
}

# Builds the targets named, or everything.
build_targets() {
  local log generator=()
  if command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
    install_packages "${build_packages[@]}"
    # The default compiler of Ubuntu 22.04 is g++ 11, which is too old.
    if [[ -z ${CXX:-} ]] && (($(g++ -dumpversion) < 12)); then
      install_packages g++-12
      export CXX=g++-12
    fi
  elif [[ ! -f $build/compile_commands.json ]]; then
    name_missing_packages
  fi
  if [[ ! -f $build/compile_commands.json ]]; then
    if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
    cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING >&2
    echo "Building Antibase, which takes a few minutes." >&2
  fi
  if ! log=$(cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:-all}" 2>&1); then
    echo "$log" >&2
    exit 1
  fi
}
