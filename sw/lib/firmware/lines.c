// Source lines and inlined calls, from DWARF.
#include "program.h"

#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The linker leaves the ranges of discarded functions at address 0, where firmware has real code.
// A real range there is assembly, or begins and ends with functions.
static bool is_discarded(const struct program *program, Dwarf_Die *unit, Dwarf_Addr start,
                         Dwarf_Addr end) {
    if (start > 1 || dwarf_srclang(unit) == DW_LANG_Mips_Assembler)
        return false;
    const struct function *last = sondelib_function_at(program, (uint32_t)end - 1);
    return program->functions.items[0].full_address != start || !last ||
           last->full_address + last->shown.bytes != end;
}

static void claim_range(struct program *program, const Dwarf_Die *unit, Dwarf_Addr start,
                        Dwarf_Addr end) {
    for (size_t i = sondelib_functions_below(program, (uint32_t)start);
         i < program->functions.count; i++) {
        struct function *function = &program->functions.items[i];
        if (function->full_address < start || function->full_address >= end)
            break;
        if (function->has_unit && start == 0)
            continue;
        function->unit = *unit;
        function->has_unit = program->shown.has_lines = true;
    }
}

// dwarf_addrdie would need .debug_aranges, which Clang leaves out.
void sondelib_find_units(struct program *program) {
    Dwarf_CU *next = NULL;
    Dwarf_Die unit;
    while (program->dwarf &&
           dwarf_get_units(program->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0) {
        Dwarf_Addr base, start, end;
        for (ptrdiff_t at = 0;
             unit.addr && (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;)
            if (start < end && !is_discarded(program, &unit, start, end))
                claim_range(program, &unit, start, end);
    }
}

static const char *text_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : 0;
}

// A file is named as the compiler was told it, without the folder that the build ran in.
static void set_line(struct sonde_firmware_place *place, Dwarf_Die *unit, const char *file,
                     Dwarf_Word line) {
    const char *folder = text_attribute(unit, DW_AT_comp_dir);
    size_t length = folder ? strlen(folder) : 0;
    if (!file || !line)
        file = "";
    else if (length && strncmp(file, folder, length) == 0 && file[length] == '/')
        file += length + 1;
    sondelib_printable(place->file, file, strlen(file));
    place->line = *file ? (unsigned)line : 0;
}

static void set_call_line(struct sonde_firmware_place *place, Dwarf_Die *unit, Dwarf_Die *call) {
    Dwarf_Files *files;
    const char *file = NULL;
    if (dwarf_getsrcfiles(unit, &files, NULL) == 0)
        file = dwarf_filesrc(files, number_attribute(call, DW_AT_call_file), NULL, NULL);
    set_line(place, unit, file, number_attribute(call, DW_AT_call_line));
}

// Adds a place for each inlined call around the first, and returns the number of places.
static size_t add_inlined(Dwarf_Die *unit, Dwarf_Addr address, struct sonde_firmware_place *places,
                          size_t most) {
    // dwarf_getscopes goes on from an inlined function to where it was declared, not called.
    Dwarf_Die *declared = NULL, *scopes = NULL;
    int depth =
        dwarf_getscopes(unit, address, &declared) > 0 ? dwarf_getscopes_die(declared, &scopes) : 0;
    size_t count = 1;
    for (int i = 0; i < depth && !places[most - 1].inlined; i++) {
        if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
            continue;
        const char *name = text_attribute(&scopes[i], DW_AT_linkage_name);
        name = name ? name : text_attribute(&scopes[i], DW_AT_name);
        sondelib_demangle(places[count - 1].function, name ? name : "?");
        places[count - 1].inlined = true;
        if (count < most)
            set_call_line(&places[count++], unit, &scopes[i]);
    }
    free(declared);
    free(scopes);
    return count;
}

static size_t find_places(const struct function *function, uint32_t offset,
                          struct sonde_firmware_place *places, size_t most) {
    memset(places, 0, most * sizeof *places);
    size_t count = 1;
    if (function->has_unit) {
        Dwarf_Die unit = function->unit;
        Dwarf_Line *row = dwarf_getsrc_die(&unit, function->full_address + offset);
        int line;
        if (row && dwarf_lineno(row, &line) == 0)
            set_line(places, &unit, dwarf_linesrc(row, NULL, NULL), (unsigned)line);
        count = add_inlined(&unit, function->full_address + offset, places, most);
    }
    if (!places[count - 1].inlined)
        snprintf(places[count - 1].function, SONDE_FIRMWARE_MAX_TEXT, "%s", function->shown.name);
    return count;
}

size_t sonde_firmware_places(const struct sonde_firmware *firmware, unsigned core, uint32_t address,
                             struct sonde_firmware_place *places, size_t most) {
    const struct sonde_firmware_function *shown =
        sonde_firmware_function_at(firmware, core, address);
    if (!shown || !most)
        return 0;
    return find_places(firmware->functions[shown->index], address - shown->address, places, most);
}

// Its first instruction may be another function's, inlined.
void sonde_firmware_function_place(const struct sonde_firmware *firmware, size_t index,
                                   struct sonde_firmware_place *place) {
    enum { MOST_INLINED = 16 };
    struct sonde_firmware_place places[MOST_INLINED];
    *place = places[find_places(firmware->functions[index], 0, places, MOST_INLINED) - 1];
}
