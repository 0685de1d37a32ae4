# shellcheck shell=bash
# The project's libraries for another CPU, unpacked in a folder. Installing them would remove this machine's own.

# make_sysroot DEBIAN_ARCHITECTURE FOLDER: does nothing if the folder has them already.
make_sysroot() {
    local folder=$2 package link libraries=()
    # shellcheck disable=SC2154 # packages.sh has the lists
    for package in ${packages_for[build]} ${packages_for[test]}; do
        [[ $package != *-dev || $package == libopenmpi-dev ]] || libraries+=("$package")
    done
    [[ ! -f $folder/packages || $(<"$folder/packages") != "${libraries[*]}" ]] || return 0

    echo "Unpacking the $1 libraries into $folder"
    rm -rf "$folder"
    mkdir -p "$folder"/apt/{lists,archives}/partial
    touch "$folder/apt/status"
    # With lists and a status of its own, apt leaves the system alone and takes nothing as installed.
    local apt=(apt-get -qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o APT::Sandbox::User="$(id -un)"
        -o Dir::State="$folder/apt" -o Dir::State::status="$folder/apt/status" -o Dir::Cache="$folder/apt")
    # One unreachable source fails the update, yet the others may have all that we need.
    "${apt[@]}" update || true
    "${apt[@]}" install --yes --download-only --no-install-recommends "${libraries[@]}"
    for package in "$folder"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$folder"
    done
    rm -r "$folder/apt"
    # An absolute link would lead to this machine's own file.
    find "$folder" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
        ln --symbolic --relative --force --no-dereference "$folder$(readlink "$link")" "$link"
    done
    echo "${libraries[*]}" >"$folder/packages"
}
