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

// Calls `claim` for each function that begins within the code of an entry of `unit`.
static void for_each_function(const struct program *program, struct unit *unit, Dwarf_Die *entry,
                              void (*claim)(struct function *function, struct unit *unit,
                                            const Dwarf_Die *entry, Dwarf_Addr start)) {
    struct function *all = program->functions.items, *after = all + program->functions.count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;) {
        if (start >= end || is_discarded(program, &unit->entry, start, end))
            continue;
        for (struct function *f = all + sondelib_functions_below(program, (uint32_t)start);
             f < after && f->full_address >= start && f->full_address < end; f++)
            claim(f, unit, entry, start);
    }
}

static void set_unit(struct function *function, struct unit *unit, const Dwarf_Die *entry,
                     Dwarf_Addr start) {
    (void)entry;
    if (!function->unit || start != 0)
        function->unit = (uint32_t)(unit - function->program->units.items) + 1;
}

// dwarf_addrdie would need .debug_aranges, which Clang leaves out.
bool sondelib_find_units(struct program *program) {
    errno = 0;
    if (!(program->dwarf = dwarf_begin_elf(program->elf, DWARF_C_READ, NULL)))
        return errno != ENOMEM;
    struct unit unit = {0};
    for (Dwarf_CU *next = NULL;
         dwarf_get_units(program->dwarf, next, &next, NULL, NULL, &unit.entry, NULL) == 0;) {
        if (!unit.entry.addr)
            continue;
        if (!VECTOR_APPEND(program->units, unit))
            return false;
        for_each_function(program, &program->units.items[program->units.count - 1], &unit.entry,
                          set_unit);
    }
    for (size_t i = 0; i < program->functions.count; i++)
        program->shown.has_lines |= program->functions.items[i].unit != 0;
    return true;
}

static void set_entry(struct function *function, struct unit *unit, const Dwarf_Die *entry,
                      Dwarf_Addr start) {
    if (unit_of(function) == unit && (!function->entry.addr || start == function->full_address))
        function->entry = *entry;
}

static int index_entry(Dwarf_Die *entry, void *context) {
    const struct function *asker = context;
    for_each_function(asker->program, unit_of(asker), entry, set_entry);
    return DWARF_CB_OK;
}

// dwarf_getscopes would walk the whole unit for each address, and a unit may be the whole program.
static void index_unit_of(struct function *function) {
    struct unit *unit = unit_of(function);
    if (!unit->is_indexed)
        dwarf_getfuncs(&unit->entry, index_entry, function, 0);
    unit->is_indexed = true;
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

// Moves `scope` to its child that holds the address, if it has one.
static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr address) {
    for (int ended = dwarf_child(scope, scope); !ended; ended = dwarf_siblingof(scope, scope))
        if (dwarf_haspc(scope, address) == 1)
            return true;
    return false;
}

// Adds a place for each inlined call around the first, and returns the number of places.
static size_t add_inlined(struct function *function, Dwarf_Addr address,
                          struct sonde_firmware_place *places, size_t most) {
    enum { DEEPEST = 256 };
    Dwarf_Die calls[DEEPEST]; // outermost first
    size_t depth = 0, count = 1;
    index_unit_of(function);
    for (Dwarf_Die scope = function->entry;
         scope.addr && depth < DEEPEST && enter_scope(&scope, address);)
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            calls[depth++] = scope;
    while (depth && !places[most - 1].inlined) {
        Dwarf_Die *call = &calls[--depth];
        const char *name = text_attribute(call, DW_AT_linkage_name);
        name = name ? name : text_attribute(call, DW_AT_name);
        sondelib_demangle(places[count - 1].function, name ? name : "?");
        places[count - 1].inlined = true;
        if (count < most)
            set_call_line(&places[count++], &unit_of(function)->entry, call);
    }
    return count;
}

static void find_line(const struct sonde_firmware *firmware, const struct function *function,
                      uint32_t offset, struct sonde_firmware_place *place) {
    Dwarf_Die *unit = &unit_of(function)->entry;
    errno = 0;
    Dwarf_Line *row = dwarf_getsrc_die(unit, function->full_address + offset);
    int line;
    if (row && dwarf_lineno(row, &line) == 0)
        set_line(place, unit, dwarf_linesrc(row, NULL, NULL), (unsigned)line);
    else if (errno == ENOMEM) // libdw reads a unit's lines when they are first asked for
        ((struct sonde_firmware *)firmware)->lacked_memory = true;
}

static size_t find_places(const struct sonde_firmware *firmware, size_t index, uint32_t offset,
                          struct sonde_firmware_place *places, size_t most) {
    struct function *function = firmware->functions[index];
    memset(places, 0, most * sizeof *places);
    size_t count = 1;
    if (function->unit) {
        find_line(firmware, function, offset, places);
        count = add_inlined(function, function->full_address + offset, places, most);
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
    return find_places(firmware, shown->index, address - shown->address, places, most);
}

// Its first instruction may be another function's, inlined.
void sonde_firmware_function_place(const struct sonde_firmware *firmware, size_t index,
                                   struct sonde_firmware_place *place) {
    enum { MOST_INLINED = 16 };
    struct sonde_firmware_place places[MOST_INLINED];
    *place = places[find_places(firmware, index, 0, places, MOST_INLINED) - 1];
}

void sonde_firmware_line(const struct sonde_firmware *firmware, unsigned core, uint32_t address,
                         struct sonde_firmware_place *place) {
    const struct sonde_firmware_function *shown =
        sonde_firmware_function_at(firmware, core, address);
    *place->function = *place->file = '\0';
    place->line = 0;
    place->inlined = false;
    if (shown && firmware->functions[shown->index]->unit)
        find_line(firmware, firmware->functions[shown->index], address - shown->address, place);
}

bool sonde_firmware_lacked_memory(const struct sonde_firmware *firmware) {
    return firmware && firmware->lacked_memory;
}
