#!/usr/bin/env bash
# Usage: self_test.sh HOST
# The soak's own rules, with a stand-in for the simulations.
source mk/check.sh

host=$1

cat > "$scratch/make" << END
#!/bin/sh
echo $scratch/run
END
cat > "$scratch/run" << 'END'
#!/usr/bin/env bash
export "$@"
[[ $SEED == "${FAILING_SEED-}" ]] && exit 1
for format in ${FORMATS-format_1 format_2 compressed}; do
    echo "random.cycles.$format 1000"
done > "$BINS"
for ((i = 0; i < ${WORK-0}; i++)); do :; done
echo "random passed after ${CYCLES-15000000} cycles"
END
chmod +x "$scratch"/{make,run}

# Usage: soak NAME SETS CYCLES [SECONDS]
soak() {
    MAKE=$scratch/make tb/soak/soak.sh "$scratch" "$1" 1 "${@:2}"
}

soak_draws_only_legal_sets() {
    for set in {1..50}; do
        "$host" skips "$(tb/soak/parameters.sh 1 "$set")"
    done
}

soak_of_50_sets_has_a_billion_cycles_and_every_feature() {
    soak full 50 '' | grep -x 'soak: 1005000000 cycles passed in 67 runs on 50 parameter sets; 0 runs failed'
}

soak_resumes() {
    soak resumed 2 30000000
    CYCLES=1 soak resumed 2 30000001 | grep '^soak: 30000001 cycles passed in 3 runs'
}

soak_fails_with_a_run_and_says_how_to_repeat_it() {
    FAILING_SEED=200000 refused 'FAIL make sim PARAMS=.* SEED=200000 LENGTH=10' soak failing 2 60000000
}

soak_fails_short_of_its_cycles() {
    WORK=50000 CYCLES=1 refused 'of 1000000 cycles passed' soak short 1 1000000 1
}

soak_fails_without_a_format() {
    FORMATS='format_2 compressed' refused 'no cycle had: Format 1$' soak partial 50 1
}

check soak_draws_only_legal_sets
check soak_of_50_sets_has_a_billion_cycles_and_every_feature
check soak_resumes
check soak_fails_with_a_run_and_says_how_to_repeat_it
check soak_fails_short_of_its_cycles
check soak_fails_without_a_format
