#!/usr/bin/env bash
# Usage: leaks.sh RTL_SOURCE...
# The RTL, compiled before a user's files, changes nothing for them.
source mk/check.sh
sources=("$@")

# Compiles only under the default `default_nettype, and prints the timescale it was left with.
cat >"$scratch/user.v" <<'END'
module user;
  assign implicit_net = 1'b1;
  initial $printtimescale;
endmodule
END

no_file_leaks_default_nettype_or_timescale() {
    local file
    for file in "${sources[@]}"; do
        iverilog -g2005 -Irtl -s user -o "$scratch/user.vvp" "$file" "$scratch/user.v" ||
            fail "$file leaks its default_nettype"
        [[ $(vvp "$scratch/user.vvp") == *'1s / 1s'* ]] || fail "$file leaks a timescale"
    done
}

no_macro_leaks() {
    verilator -E --dump-defines "$scratch/user.v" | sort -u >"$scratch/alone"
    verilator -E --dump-defines -Irtl "${sources[@]}" "$scratch/user.v" | sort -u |
        diff "$scratch/alone" -
}

every_module_name_starts_with_sonde() {
    yosys -q -p "read_verilog -defer -Irtl ${sources[*]}; tee -q -o $scratch/modules ls"
    [[ $(grep -c 'abstract' "$scratch/modules") -ge ${#sources[@]} ]] || fail 'modules are missing'
    if grep 'abstract' "$scratch/modules" | grep -Ev 'abstract.sonde(_|$)'; then
        fail 'these modules lack the prefix'
    fi
}

no_macro_of_a_user_changes_the_rtl() {
    if grep -E '`(ifdef|ifndef|elsif|undef|undefineall)\b' "${sources[@]}" rtl/*.vh |
        grep -Ev '`[a-z]+ +(SONDE_|SYNTHESIS$|VERILATOR$)'; then
        fail "these lines depend on a user's macro, or remove one"
    fi
}

check no_file_leaks_default_nettype_or_timescale
check no_macro_leaks
check every_module_name_starts_with_sonde
check no_macro_of_a_user_changes_the_rtl
