#!/usr/bin/env bash
# Usage: setup.sh PACKAGE_LIST REQUIREMENTS VENV
# Installs the Debian packages that are missing, then the Python tools into VENV.
set -euo pipefail

package_list=$1 requirements=$2 venv=$3
mapfile -t packages < <(sed 's/#.*//' "$package_list" | xargs -n 1)
installed="$package_list and $requirements"

install_packages() {
    local missing=() as_root=() package
    local install=(install --no-install-recommends)
    if ! command -v dpkg-query >/dev/null; then
        echo "setup: this system has no dpkg; install the equivalents of: ${packages[*]}" >&2
        installed=$requirements
        return
    fi
    for package in "${packages[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if (($(id -u) != 0)); then
        if ! command -v sudo >/dev/null; then
            echo 'setup: packages are missing, and so is sudo. Run this as root, then try again:' >&2
            echo "  apt-get update; apt-get ${install[*]} ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "setup: installing Debian packages: ${missing[*]}"
    # One unreachable source should not stop an install that the others can serve.
    "${as_root[@]}" apt-get -qq update || echo 'setup: apt-get update failed; going on' >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq "${install[@]}" "${missing[@]}"
}

install_python_tools() {
    local list=${requirements##*/} place wanted
    local stamp=$venv/${list/requirements/installed}
    place=$(realpath -m "$venv")
    wanted=$(echo "$place" && cat "$requirements")
    # A virtual environment survives neither a move, nor the removal or upgrade of its Python.
    if [[ -f $stamp ]]; then
        if [[ $(head -n 1 "$stamp") != "$place" ]] || ! "$venv/bin/python" -c 'import pip' 2>/dev/null; then
            rm -rf "$venv"
        fi
    fi
    [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return

    echo "setup: installing the Python tools of $requirements into $venv"
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$requirements"
    echo "$wanted" >"$stamp"
}

# With the checkout as a library, FuseSoC would also take the cores inside the Python packages. It
# follows links, and the demos link straight to a processor's sources.
hide_cores_from_fusesoc() {
    local folder
    for folder in "$venv" "$venv"/lib/*/site-packages/pythondata_cpu_*/*verilog; do
        [[ ! -d $folder || -e $folder/FUSESOC_IGNORE ]] || touch "$folder/FUSESOC_IGNORE"
    done
}

install_packages
install_python_tools
hide_cores_from_fusesoc
echo "setup: everything in $installed is installed"
