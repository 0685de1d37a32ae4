# shellcheck shell=bash
# Every Debian 12 package that the project needs, by purpose, and their installation.

declare -A packages_for=(
    [build]="g++ cmake ninja-build pkg-config libfmt-dev libspdlog-dev libcli11-dev libyaml-cpp-dev libhwy-dev
        libsleef-dev libtbb-dev libxxhash-dev libzstd-dev nlohmann-json3-dev libutfcpp-dev libdouble-conversion-dev
        libglm-dev libtinyobjloader-dev libtinygltf-dev libboost-dev zlib1g-dev libeigen3-dev libopenmpi-dev"
    [test]="libgtest-dev libgmock-dev python3 python3-yaml python3-jsonschema curl jq chromium chromium-driver
        python3-selenium openmpi-bin locales time"
    [lint]="clang-format-19 clang-tidy-19 shellcheck flake8 mypy"
    [node]="npm"
    [bench]="python3 time diffutils git"
    [package]="dpkg-dev file git"
    [matrix]="clang-19 libclang-rt-19-dev llvm-19"
    [arm64]="g++-aarch64-linux-gnu qemu-user"
    [fuzz]="clang-19 libclang-rt-19-dev llvm-19"
)

# Debian's python3-* packages serve only the system's interpreter, which need not come first on PATH.
python=/usr/bin/python3
[[ -x $python ]] || python=python3

# require_packages PURPOSE...: installs what is missing. Writes nothing to standard output.
require_packages() {
    local purpose package installed listed wanted=() missing=()
    for purpose in "$@"; do
        read -ra listed <<<"${packages_for[$purpose]//$'\n'/ }"
        wanted+=("${listed[@]}")
    done
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        # They may well be there under other names, so speak only if something fails.
        unchecked_packages=${wanted[*]}
        trap explain_unchecked_packages EXIT
        return
    fi
    installed=$(dpkg-query --show --showformat='${db:Status-Status}:${Package} ' "${wanted[@]}" 2>/dev/null || true)
    for package in "${wanted[@]}"; do
        [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
    done
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}" >&2
}

explain_unchecked_packages() {
    (($? == 0)) || echo "note: this needs your system's equivalents of these Debian packages: $unchecked_packages" >&2
}

install_packages() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    echo "Installing $*"
    # One unreachable source fails the update, yet the others may have all that we need.
    "${apt[@]}" update </dev/null || true
    "${apt[@]}" install --yes --no-install-recommends "$@" </dev/null && return
    echo "error: could not install packages. As root, run: apt-get install $*"
    return 1
}
