#!/usr/bin/env bash
# Usage: synth.sh FAMILY STEM TOP FILES CHPARAM
# Synthesizes one design, and fails on a latch, a loop, an undriven net or a large memory outside
# block RAM. Writes STEM.il (the netlist), .cells, .memories and .log.
set -euo pipefail

family=$1 stem=$2 top=$3 files=$4 chparam=$5
design=$family/${stem##*/}
mkdir -p "${stem%/*}"
echo "synth $design"

synth=synth_$family flatten='flatten;'
# Without these options Yosys builds wide LUTs, which are larger and slower here.
[[ $family == ecp5 ]] && synth+=" -abc9 -nowidelut"
# The baseline's groups are alike, so that mapping one of them is as good and far quicker.
[[ $top == sonde_plain_bank ]] && synth+=' -noflatten' flatten=

# harness.sh maps Sonde a second time for the iCE40, from this point.
keep_gates=
[[ $family == ice40 ]] && keep_gates="write_rtlil $stem.gates"

# PicoRV32 is measured, not judged.
checks="proc; select -assert-none t:\$*latch* t:\$sr; $flatten check -assert"
[[ $top == sonde* ]] || checks=

yosys -q -l "$stem.log" -p "
    read_verilog -defer -Irtl $files; $chparam
    $synth -top $top -run :coarse
    $checks
    $synth -run coarse:map_ram
    tee -q -o $stem.dump dump t:\$mem_v2
    $synth -run map_ram:map_ffs
    $keep_gates
    $synth -run map_ffs:check
    flatten; opt_clean -purge; autoname
    rename -top sonde_pnr_design
    tee -q -o $stem.stat stat sonde_pnr_design
    select sonde_pnr_design; write_rtlil -selected $stem.il"

# A memory is large if it has more bits than a quarter of the smallest block RAM, and is not
# shallow enough for the LUT RAM that the ECP5 has for that purpose.
awk '
    $1 == "cell" { name = substr($3, 2) }
    $1 == "parameter" && $2 == "\\SIZE" { words[name] = $3 }
    $1 == "parameter" && $2 == "\\WIDTH" { width[name] = $3 }
    /^mapping memory .* via / {
        sub(/^[^.]*\./, "", $3)
        place[$3] = $5 ~ /DPR16X4/ ? "LUT RAM" : "block RAM"
    }
    END {
        for (name in words) {
            where = name in place ? place[name] : "flip-flops"
            line = sprintf("%5d x %3d  %-10s  %s", words[name], width[name], where, name)
            print line
            if (where == "block RAM" || where == "LUT RAM" && words[name] <= 64) continue
            if (words[name] * width[name] <= 1024) continue
            print "a large memory is outside block RAM:" line > "/dev/stderr"
            failed = 1
        }
        exit failed
    }' "$stem.dump" "$stem.log" | sort >"$stem.memories"

# An ECP5 carry cell holds two LUT4, and a LUT RAM cell takes six. Later versions of Yosys put the
# count before the name.
awk -v design="$design" '
    $1 ~ /^[0-9]+$/ { $0 = $2 " " $1 }
    $1 ~ /^(SB_)?LUT4$/ { luts += $2 }
    $1 == "CCU2C" { luts += 2 * $2 }
    $1 == "TRELLIS_DPR16X4" { luts += 6 * $2 }
    $1 ~ /^(SB_DFF|TRELLIS_FF)/ { flops += $2 }
    $1 ~ /^(SB_RAM40_4K|DP16KD|PDPW16KD)/ { rams += $2 }
    END {
        printf "%-16s %6d LUT4 %6d FF %4d RAM\n", design, luts, flops, rams
        if (luts + flops + rams > 0) exit
        print "no cell was found in " FILENAME > "/dev/stderr"
        exit 1
    }
' "$stem.stat" >"$stem.cells"
