#!/usr/bin/env bash
# Usage: ipxact.sh FILE.xml
source mk/check.sh

# Registers and fields, by offset, size and bits.
layout() { peakrdl dump --fields "$1" | sed -E 's/ sonde[a-z_]*\.(sonde\.)?/ /'; }

ipxact_reads_back_as_the_same_register_map() {
    layout rtl/sonde.rdl >"$scratch/wanted"
    grep -q FIFO_DOORBELL "$scratch/wanted"
    layout "$1" | diff "$scratch/wanted" -
}

check ipxact_reads_back_as_the_same_register_map ipxact_reads_back_as_the_same_register_map "$1"
