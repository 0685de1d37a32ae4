# shellcheck shell=bash
# What every script starts with: strict mode, the repository's root, packages and CMake.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_dir=${CBP_BUILD_DIR:-$root/build}
cores=$(getconf _NPROCESSORS_ONLN)
if command -v nproc >/dev/null; then cores=$(nproc); fi

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

# configure [CMAKE_OPTION...]
configure() {
    # CMake refuses to change the generator of a folder that was configured by hand.
    [[ -f $build_dir/CMakeCache.txt ]] || set -- -G Ninja "$@"
    cmake -S "$root" -B "$build_dir" --log-level=WARNING "$@"
}

is_configured() {
    [[ -f $build_dir/build.ninja || -f $build_dir/Makefile ]]
}

# compile [CMAKE_BUILD_OPTION...]
compile() {
    cmake --build "$build_dir" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}" "$@"
}
