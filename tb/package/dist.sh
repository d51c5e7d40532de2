#!/usr/bin/env bash
# Usage: dist.sh TARBALL
# A newcomer's first commands work in the tarball and in a clone, with no Python tool.
source mk/check.sh

tar -xzf "$1" -C "$scratch" || exit
cd "$scratch" || exit
mv sonde-* 'with spaces'
unset MAKEFLAGS MAKELEVEL BUILD VENV CONFIG PARAMS SUITES INSTRUMENT
PATH=${PATH#*/venv/bin:}

# The repository is made from the tarball, so that it holds what .gitignore lets through.
git init -q --bare origin.git
in_origin() { git --git-dir=../origin.git --work-tree=. -c user.name=test -c user.email=test "$@"; }
(cd 'with spaces' && in_origin add . && in_origin commit -q --no-gpg-sign -m Import) || exit
git clone -q "file://$scratch/origin.git" clone || exit

# Unoptimised builds and a short run keep this quick.
sim_works_in() {
    cd "$1"
    make -j sim CONFIG=small "SIM=$2" LENGTH=10 CFLAGS=-O0 VERILATED_CXXFLAGS=-O0
    (($(build/bin/sonde events --csv build/sim/capture.bin | wc -l) > 1)) || fail 'no event decodes'
}

sim_leaves_a_clone_clean() {
    [[ -z $(git -C clone status --porcelain) ]] || fail "$(git -C clone status --porcelain)"
}

missing_tool_is_named_with_its_remedy() {
    refused 'no-such-compiler is missing: run .make setup' \
        make -C clone sim BUILD=build/other CC=no-such-compiler
}

check sim_works_from_the_tarball_in_a_path_with_spaces sim_works_in 'with spaces' verilator
check sim_works_from_a_clone sim_works_in clone icarus
check sim_leaves_a_clone_clean
check missing_tool_is_named_with_its_remedy
check make_refuses_an_unknown_configuration refused 'huge is not one of' make -C clone CONFIG=huge
check make_refuses_an_unknown_parameter refused 'names no parameter' make -C clone PARAMS=COUNTER=8
check make_refuses_a_value_that_is_no_number refused decimal make -C clone PARAMS=COUNTERS=many
check make_takes_a_parameter_with_a_digit_in_its_name make -C clone help PARAMS=NO_FORMAT_1=1
