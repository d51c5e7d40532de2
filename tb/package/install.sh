#!/usr/bin/env bash
# Usage: install.sh BUILD VERSION
# What `make install` leaves works from another folder, with nothing of the source tree.
source mk/check.sh
build=$1 version=$2
source_tree=$PWD
prefix="$scratch/my prefix"
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

in_source_tree() { MAKEFLAGS='' make -s -C "$source_tree" "BUILD=$build" "$@"; }
in_source_tree install "PREFIX=$prefix" >/dev/null || exit
cd "$scratch" || exit

# Compiles the C on standard input against an installed package, and runs it.
run_with() {
    local flags
    # shellcheck disable=SC2162 # pkg-config escapes spaces, and `read` without -r undoes that
    read -a flags < <(pkg-config --cflags --libs "$1")
    # shellcheck disable=SC2086 # a list of flags
    cc -std=c11 -Wall -Wextra -Werror ${INSTRUMENT-} -x c - -x none "${flags[@]}" -o program
    ./program
}

installed_command_and_packages_have_one_version() {
    [[ $("$prefix/bin/sonde" --version) == *"$version" ]] || fail 'the command has another'
    pkg-config --exact-version="$version" sonde sonde-model
    grep -qi '^\.TH "\?sonde' "$prefix/share/man/man1/sonde.1"
}

installed_headers_each_compile_alone() {
    for header in "$prefix"/include/sonde/*.h; do
        cc -std=c11 -Wall -Werror -fsyntax-only -include "$header" -x c - <<<'int unit;'
    done
}

installed_library_links_through_pkg_config() {
    run_with sonde <<'END'
#include <sonde_capture.h>
int main(void) {
    struct sonde_decode_error error = {{0}};
    return sonde_capture_open_memory("not a capture", 13, &error) != NULL || !error.message[0];
}
END
}

installed_model_links_through_pkg_config_and_keeps_time() {
    run_with sonde-model <<'END'
#include <sonde_model.h>
// Release 1's parameters, in its order. The later ones keep its behaviour at 0.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
int main(void) {
    struct sonde_model_params params = {32, 2, 1, 1, 2, 4, 4, 2, 16, 4, 128, 32, 32, 1, 256, 4, 0};
    static struct sonde_inputs in;
    struct sonde_outputs out;
    struct sonde_model *model = sonde_model_create(&params);
    for (int cycle = 0; cycle <= 100; cycle++) {
        in.aresetn = cycle > 0;
        sonde_model_step(model, &in);
    }
    sonde_model_outputs(model, &out);
    sonde_model_destroy(model);
    return out.time_out != 100;
}
END
}

# Verilator's testbenches are C++, where a declaration without C linkage would name another symbol.
installed_headers_give_their_functions_C_linkage() {
    local header
    for header in "$prefix"/include/sonde/*.h "$prefix/share/sonde/sw/driver/sonde.h"; do
        c++ -Wall -Werror -fsyntax-only -include "$header" -x c++ /dev/null
        if grep -q '^[a-z].* \*\?sonde_[a-z_]*(.*[,;]$' "$header"; then
            grep -q '^extern "C" {$' "$header" || fail "$header lacks it"
        fi
    done
}

anchors_of() {
    sed -n 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'
}

installed_manual_has_no_broken_link() {
    local page link file broken=()
    cd "$prefix/share/doc/sonde"
    grep -oP '\]\(\K(?!https?:)[^)]+' README.md docs/*.md >"$scratch/links"
    while IFS=: read -r page link; do
        file=$(dirname "$page")/${link%%#*}
        [[ $link == '#'* ]] && file=$page
        if [[ ! -e $file ]] || { [[ $link == *'#'* ]] && ! grep -qx -- "${link#*#}" <(anchors_of "$file"); }; then
            broken+=("$page:$link")
        fi
    done <"$scratch/links"
    ((${#broken[@]} == 0)) || fail "${broken[*]}"
}

installed_driver_compiles_freestanding() {
    cc -std=c99 -ffreestanding -Wall -Werror -fsyntax-only "$prefix"/share/sonde/sw/driver/*.c
}

installed_rtl_simulates_from_its_file_list() {
    local rtl=$prefix/share/sonde/rtl files
    mapfile -t files < <(sed "s|^|$rtl/|" "$rtl/sonde.f")
    iverilog -I "$rtl" -y "$rtl/adapters" "${files[@]}" "$rtl/../tb/package/sonde_smoke_tb.v"
    vvp a.out | grep 'Sonde counted all'
}

install_stages_under_DESTDIR_and_uninstall_removes_it_all() {
    in_source_tree install "DESTDIR=$scratch/stage" PREFIX=/opt/sonde
    grep -x prefix=/opt/sonde stage/opt/sonde/lib/pkgconfig/sonde.pc
    diff <(cd "$prefix" && find . | sort) <(cd stage/opt/sonde && find . | sort)
    in_source_tree uninstall "DESTDIR=$scratch/stage" PREFIX=/opt/sonde
    [[ -z $(find stage -type f) ]] || fail "left behind: $(find stage -type f)"
}

check installed_command_and_packages_have_one_version
check installed_headers_each_compile_alone
check installed_library_links_through_pkg_config
check installed_model_links_through_pkg_config_and_keeps_time
check installed_headers_give_their_functions_C_linkage
check installed_manual_has_no_broken_link
check installed_driver_compiles_freestanding
check installed_rtl_simulates_from_its_file_list
check install_stages_under_DESTDIR_and_uninstall_removes_it_all
check install_refuses_a_relative_PREFIX refused 'not an absolute path' \
    in_source_tree install "DESTDIR=$scratch/" PREFIX=relative
