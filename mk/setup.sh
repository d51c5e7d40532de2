#!/usr/bin/env bash
# Usage: setup.sh PACKAGE_LIST REQUIREMENTS VENV
# Installs the Debian packages that are missing, then the Python tools into VENV.
set -euo pipefail

package_list=$1 requirements=$2 venv=$3
mapfile -t packages < <(sed 's/#.*//' "$package_list" | xargs -n 1)

install_packages() {
    local missing=() as_root=() package
    if ! command -v dpkg-query >/dev/null; then
        echo "setup: this system has no dpkg; install the equivalents of: ${packages[*]}" >&2
        return
    fi
    for package in "${packages[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "setup: installing Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "setup: sudo is missing; as root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    # One unreachable source should not stop an install that the others can serve.
    "${as_root[@]}" apt-get -qq update || echo 'setup: apt-get update failed; going on' >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "${missing[@]}"
}

install_python_tools() {
    # A virtual environment does not survive a move, so its place is part of the stamp.
    local list=${requirements##*/} wanted
    local stamp=$venv/${list/requirements/installed}
    wanted=$(realpath -m "$venv" && cat "$requirements")
    [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return

    echo "setup: installing the Python tools of $requirements into $venv"
    if [[ -f $stamp && $(head -n 1 "$stamp") != "$(realpath -m "$venv")" ]]; then
        rm -rf "$venv"
    fi
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$requirements"
    echo "$wanted" >"$stamp"
}

install_packages
install_python_tools
echo "setup: everything in $package_list and $requirements is installed"
