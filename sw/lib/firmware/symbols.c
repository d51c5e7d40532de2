// A program's functions, from its symbol table. Assembly code often has neither types nor sizes, so
// a plain label outside all functions counts as one, up to the next.
#include "program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool covers(const struct function *function, uint32_t address) {
    return address - function->shown.address < function->shown.bytes;
}

// "$x" and its kin mark the kind of the bytes that follow, and ".L" a compiler's label.
static bool names_code(const GElf_Sym *symbol, const char *name) {
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    return (type == STT_FUNC || type == STT_NOTYPE) && symbol->st_shndx != SHN_UNDEF &&
           symbol->st_shndx < SHN_LORESERVE && *name && *name != '$' && strncmp(name, ".L", 2) != 0;
}

// A linker script's marks, such as _ftext, share an address with _start and must not name it.
static unsigned rank_of(const GElf_Sym *symbol, const char *name) {
    unsigned binding = GELF_ST_BIND(symbol->st_info);
    bool plain = *name != '_' || strcmp(name, "_start") == 0;
    return 16 * (symbol->st_size != 0) + 8 * (GELF_ST_TYPE(symbol->st_info) == STT_FUNC) +
           4 * (GELF_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT) + 2 * (binding != STB_WEAK) +
           plain;
}

// These two return false when memory runs out.
static bool add_function(struct program *program, const GElf_Sym *symbol, const char *name,
                         const char *source) {
    GElf_Shdr section;
    if (!names_code(symbol, name) ||
        !gelf_getshdr(elf_getscn(program->elf, symbol->st_shndx), &section) ||
        !(section.sh_flags & SHF_EXECINSTR))
        return true;
    // Arm sets the low bit of a Thumb function's address. No instruction lies at an odd one.
    GElf_Ehdr header;
    bool arm = gelf_getehdr(program->elf, &header) && header.e_machine == EM_ARM;
    uint64_t address = symbol->st_value & ~(uint64_t)arm;
    if (address - section.sh_addr >= section.sh_size)
        return true;
    uint64_t left = min64(section.sh_size - (address - section.sh_addr), UINT32_MAX);
    struct function function = {
        .shown = {.address = (uint32_t)address, .bytes = (uint32_t)min64(symbol->st_size, left)},
        .program = program,
        .symbol = name,
        .source = GELF_ST_BIND(symbol->st_info) == STB_LOCAL ? source : NULL,
        .section_left = (uint32_t)left,
        .rank = rank_of(symbol, name),
        .full_address = address};
    return VECTOR_APPEND(program->functions, function);
}

static bool add_object(struct program *program, const GElf_Sym *symbol, const char *name) {
    struct object object = {(uint32_t)symbol->st_value, name};
    GElf_Shdr section;
    return GELF_ST_TYPE(symbol->st_info) != STT_OBJECT || !*name ||
           !gelf_getshdr(elf_getscn(program->elf, symbol->st_shndx), &section) ||
           !(section.sh_flags & SHF_WRITE) || VECTOR_APPEND(program->objects, object);
}

// libelf has no public code for a lack of memory.
static const char *why_unreadable(void) {
    return errno == ENOMEM ? strerror(ENOMEM) : "the ELF's symbol table is damaged";
}

// NULL, or the problem.
static const char *collect(struct program *program) {
    errno = 0;
    Elf_Scn *table = NULL;
    GElf_Shdr header;
    do
        table = elf_nextscn(program->elf, table);
    while (table && !(gelf_getshdr(table, &header) && header.sh_type == SHT_SYMTAB));
    if (!table)
        return "the ELF is stripped: give the file from before `strip`, linked without -s";
    Elf_Data *data = elf_getdata(table, NULL);
    if (!data)
        return why_unreadable();
    const char *source = NULL;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(program->elf, header.sh_link, symbol.st_name);
        if (!name)
            return why_unreadable();
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            source = *name ? name : NULL;
        if (!add_function(program, &symbol, name, source) || !add_object(program, &symbol, name))
            return strerror(ENOMEM);
    }
    return program->functions.count ? NULL : "the ELF's symbol table names no function";
}

static int by_address_then_rank(const void *left, const void *right) {
    const struct function *a = left, *b = right;
    if (a->shown.address != b->shown.address)
        return a->shown.address < b->shown.address ? -1 : 1;
    if (a->rank != b->rank)
        return (int)b->rank - (int)a->rank;
    // The longer name is mostly a library's inner alias, such as __hidden___udivsi3.
    int longer = compare64(strlen(a->symbol), strlen(b->symbol));
    return longer ? longer : strcmp(a->symbol, b->symbol);
}

static const struct function *innermost(const struct function *from, uint32_t address) {
    while (from && !covers(from, address))
        from = from->outer;
    return from;
}

// Keeps one symbol for each address, and gives labels their sizes.
static bool arrange(struct program *program, struct sonde_decode_error *error) {
    struct function *all = program->functions.items, *last = NULL;
    qsort(all, program->functions.count, sizeof *all, by_address_then_rank);
    for (size_t i = 0; i < program->functions.count; i++) {
        struct function next = all[i];
        next.outer = innermost(last, next.shown.address);
        bool alias = last && last->shown.address == next.shown.address;
        const struct function *other = alias ? last : next.outer;
        if (other && other->full_address >> 32 != next.full_address >> 32)
            return sondelib_fail(error,
                                 "%s: the code at 0x%" PRIx64 " and at 0x%" PRIx64
                                 " is alike in the 32 address bits that events carry",
                                 program->shown.path, other->full_address, next.full_address);
        if (alias || (next.outer && !next.shown.bytes))
            continue;
        last = last ? last + 1 : all;
        *last = next;
    }
    program->functions.count = (size_t)(last - all) + 1;
    for (struct function *f = all; f <= last; f++)
        if (!f->shown.bytes)
            f->shown.bytes = (uint32_t)min64(
                f->section_left, f < last ? f[1].shown.address - f->shown.address : UINT32_MAX);
    return true;
}

static bool list_starts(struct program *program, struct sonde_decode_error *error) {
    if (!(program->starts = calloc(program->functions.count, sizeof *program->starts)))
        return sondelib_fail(error, "%s: %s", program->shown.path, strerror(ENOMEM));
    for (size_t i = 0; i < program->functions.count; i++)
        program->starts[i] = program->functions.items[i].shown.address;
    return true;
}

static int by_address(const void *left, const void *right) {
    const struct object *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

bool sonde_firmware_object(const struct sonde_firmware *firmware, int core, uint32_t address,
                           char name[SONDE_FIRMWARE_MAX_TEXT]) {
    const struct object key = {address, NULL}, *object = NULL;
    const struct program *program;
    for (size_t i = 0; !object && (program = sondelib_program(firmware, core, i)); i++)
        if (program->objects.count)
            object = bsearch(&key, program->objects.items, program->objects.count, sizeof key,
                             by_address);
    if (object)
        sondelib_demangle(name, object->symbol);
    return object != NULL;
}

void sonde_firmware_task_name(const struct sonde_firmware *firmware,
                              const struct sonde_names *names, unsigned core, uint32_t task,
                              char name[SONDE_FIRMWARE_MAX_TEXT]) {
    const char *given = sonde_names_task(names, task);
    if (given)
        sondelib_printable(name, given, strlen(given));
    else if (!sonde_firmware_object(firmware, (int)core, task, name))
        snprintf(name, SONDE_FIRMWARE_MAX_TEXT,
                 task > UINT16_MAX ? "task 0x%" PRIx32 : "task %" PRIu32, task);
}

bool sondelib_read_symbols(struct program *program, struct sonde_decode_error *error) {
    const char *problem = collect(program);
    if (program->objects.count)
        qsort(program->objects.items, program->objects.count, sizeof(struct object), by_address);
    return problem ? sondelib_fail(error, "%s: %s", program->shown.path, problem)
                   : arrange(program, error) && list_starts(program, error);
}

// Without a branch on the comparison, which cannot be predicted. A program has a function.
size_t sondelib_functions_below(const struct program *program, uint64_t address) {
    size_t low = 0;
    for (size_t left = program->functions.count; left > 1; left -= left / 2)
        low += program->starts[low + left / 2] < address ? left / 2 : 0;
    return low + (program->starts[low] < address);
}

const struct function *sondelib_function_at(const struct program *program, uint32_t address) {
    size_t begun = sondelib_functions_below(program, (uint64_t)address + 1);
    return begun ? innermost(&program->functions.items[begun - 1], address) : NULL;
}
