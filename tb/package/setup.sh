#!/usr/bin/env bash
# Usage: setup.sh
# What `make setup` does on systems that lack things. Stand-ins take the place of apt, sudo and
# Python, so nothing is installed.
source mk/check.sh
script=$PWD/mk/setup.sh

# stand_in NAME SHELL_TEXT
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# Enters a system that has the package `present`, for a user who is not root.
# shellcheck disable=SC2016 # the stand-ins expand their own arguments
new_system() {
    local tool
    cd "$(mktemp -d -p "$scratch")"
    mkdir bin checkout
    for tool in bash cat echo env head ln mkdir realpath rm sed touch xargs; do
        ln -s "$(type -P "$tool")" bin
    done
    echo 'present absent # comment' >packages.txt
    echo 'tool==1' >requirements.txt
    stand_in id 'echo 1000'
    stand_in sudo 'echo sudo >>calls; exec "$@"'
    stand_in apt-get 'echo "apt-get $*" >>calls'
    stand_in dpkg-query '[ "$4" = present ] && echo installed'
    stand_in interpreter '[ "$1" = -c ] || echo "python $*" >>calls'
    stand_in python3 'mkdir -p "$3/bin" && ln -s "$PWD/bin/interpreter" "$3/bin/python" &&
        ln -s python "$3/bin/pip"'
}

setup() { PATH=$PWD/bin "$script" packages.txt requirements.txt "${1:-checkout/venv}"; }
pip_runs() { [[ $(grep -c 'pip install' calls) == "$1" ]] || fail "pip did not run $1 times"; }

setup_installs_only_what_is_missing() {
    new_system
    setup
    grep -x sudo calls
    grep -x 'apt-get -qq install --no-install-recommends absent' calls
    setup
    pip_runs 1
    echo 'tool==2' >requirements.txt
    setup
    pip_runs 2
}

# A new system has no package lists, so an install alone would find nothing.
setup_without_sudo_gives_the_whole_command_for_root() {
    new_system
    rm bin/sudo
    refused 'as root.*apt-get update; apt-get install --no-install-recommends absent$' setup
}

setup_without_dpkg_lists_the_packages_and_does_not_call_them_installed() {
    new_system
    rm bin/dpkg-query
    setup >said 2>&1
    grep 'equivalents of: present absent$' said
    grep -x 'setup: everything in requirements.txt is installed' said
}

setup_renews_python_tools_that_have_moved() {
    new_system
    setup
    mv checkout moved
    setup moved/venv
    pip_runs 2
}

setup_renews_python_tools_whose_python_is_gone() {
    new_system
    setup
    ln -sf nowhere checkout/venv/bin/python
    setup
    pip_runs 2
}

setup_hides_the_cores_of_python_packages_from_fusesoc() {
    local sources=venv/lib/python3/site-packages/pythondata_cpu_ibex/system_verilog
    new_system
    mkdir -p "checkout/$sources"
    ln -s "$sources" checkout/package
    setup
    printf 'CAPI=2:\nname: ::ours:0\n' >checkout/ours.core
    printf 'CAPI=2:\nname: ::theirs:0\n' >checkout/venv/theirs.core
    printf 'CAPI=2:\nname: ::linked:0\n' >checkout/package/linked.core
    : >fusesoc.conf
    XDG_CACHE_HOME=$PWD fusesoc --config fusesoc.conf --cores-root checkout core list >cores
    [[ $(grep -o '^::[a-z]*' cores) == ::ours ]] || fail "$(grep '^::' cores | xargs)"
}

check setup_installs_only_what_is_missing
check setup_without_sudo_gives_the_whole_command_for_root
check setup_without_dpkg_lists_the_packages_and_does_not_call_them_installed
check setup_renews_python_tools_that_have_moved
check setup_renews_python_tools_whose_python_is_gone
check setup_hides_the_cores_of_python_packages_from_fusesoc
