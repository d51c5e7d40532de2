#!/usr/bin/env bash
# The checks of `make synth` catch what they are there for.
source mk/check.sh

# synthesize BODY makes a module of it, and runs that through the flow.
synthesize() {
    echo "module sonde_sample (input c, e, input [7:0] a, output reg [7:0] y); $1 endmodule" \
        >"$scratch/sample.v"
    constraints/synth.sh "$family" "$scratch/sample" sonde_sample "$scratch/sample.v" ''
}
memory='reg [7:0] m [0:255]; always @(posedge c) if (e) m[a] <= a;'

synth_counts_the_cells_of_a_sound_design() {
    synthesize "$memory always @(posedge c) if (!e) y <= m[a];"
    grep ' 1 RAM' "$scratch/sample.cells"
    grep '256 x   8  block RAM' "$scratch/sample.memories"
}

compare_cells() {
    printf '%s\n' "$(yosys -V)" 'ice40/sample 100 LUT4 50 FF 2 RAM' >"$scratch/record"
    echo "ice40/sample $1 LUT4 $2 FF $3 RAM" >"$scratch/new"
    python3 constraints/cells.py check "$scratch/record" "$scratch/new"
}

synth_refuses_grown_cell_counts() {
    compare_cells 102 50 2
    refused 'has grown' compare_cells 103 50 2
    refused 'has grown' compare_cells 100 51 2
    refused 'has grown' compare_cells 100 50 3
}

check synth_refuses_grown_cell_counts
family=ice40
check synth_counts_the_cells_of_a_sound_design
for family in ice40 ecp5; do
    check "synth_refuses_a_latch/$family" refused 'Assertion failed.*latch' \
        synthesize 'always @* if (e) y = a;'
    check "synth_refuses_a_loop/$family" refused 'found logic loop.*ERROR' \
        synthesize 'wire [7:0] w = w + a; always @* y = w;'
    check "synth_refuses_an_undriven_net/$family" refused 'no driver.*ERROR' \
        synthesize 'wire w; always @* y = a ^ w;'
    check "synth_refuses_a_large_memory_outside_block_RAM/$family" refused 'outside block RAM' \
        synthesize "${memory/255/135} always @* y = m[a];"
done
