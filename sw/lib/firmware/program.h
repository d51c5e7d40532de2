// One ELF file, and what the files of this folder share.
#ifndef SONDE_PROGRAM_H
#define SONDE_PROGRAM_H

#include "../common/support.h"
#include "sonde_firmware.h"

#include <elfutils/libdw.h>
#include <gelf.h>

struct program;

// A compilation unit of the DWARF.
struct unit {
    Dwarf_Die entry;
    bool is_indexed; // its functions know their own entries
};

struct function {
    struct sonde_firmware_function shown;
    const struct program *program;
    const char *symbol;
    const char *source;           // of a static function, as the symbol table has it; or NULL
    const struct function *outer; // the nearest one before it that covers its address, or NULL
    uint32_t section_left;        // bytes from its address to the end of its section
    unsigned rank;                // among the symbols of one address, the highest names it
    int source_at;                // where the source's name begins in its own, or 0
    uint32_t unit;                // its index plus 1, or 0
    Dwarf_Die entry;              // all zero until its unit is indexed, or if that has none
    uint64_t full_address;
};

struct object {
    uint32_t address;
    const char *symbol;
};

// The bytes of a section that the program cannot change.
struct constants {
    uint64_t address;
    const char *bytes;
    size_t size;
};

struct program {
    struct sonde_firmware_program shown;
    int fd;
    Elf *elf;
    Dwarf *dwarf; // or NULL
    bool wide;    // `long` and pointers have 64 bits
    // By address. The low 32 bits tell them apart.
    VECTOR(struct function) functions;
    uint32_t *starts; // their addresses alone, which a search finds in the processor's cache
    VECTOR(struct unit) units;
    VECTOR(struct object) objects; // by address
    struct constants formats;      // .sonde_log
    VECTOR(struct constants) constants;
};

struct sonde_firmware {
    size_t programs, uses;
    struct program program[SONDE_FIRMWARE_MAX_FILES];
    struct use {
        int core;
        const struct program *program;
        bool barred[UINT8_MAX + 1]; // by core: its build id is that of another program
    } use[SONDE_FIRMWARE_MAX_FILES];
    struct function **functions; // by index
    size_t function_count;
    bool lacked_memory; // for a source line
};

// NULL if the DWARF does not cover it.
static inline struct unit *unit_of(const struct function *function) {
    return function->unit ? &function->program->units.items[function->unit - 1] : NULL;
}

// The `index`th program of a core, or NULL.
const struct program *sondelib_program(const struct sonde_firmware *firmware, int core,
                                       size_t index);

// symbols.c
bool sondelib_read_symbols(struct program *program, struct sonde_decode_error *error);
const struct function *sondelib_function_at(const struct program *program, uint32_t address);
// The number of functions that begin below `address`.
size_t sondelib_functions_below(const struct program *program, uint64_t address);

// function_names.c. False when memory runs out.
bool sondelib_name_functions(struct sonde_firmware *firmware);
void sondelib_demangle(char to[SONDE_FIRMWARE_MAX_TEXT], const char *symbol);

// strings.c. False when memory runs out.
bool sondelib_find_constants(struct program *program);
// The string at an address, or NULL.
const char *sondelib_string_at(const struct program *program, uint64_t address);

// format.c
enum sonde_firmware_fit sondelib_format(const struct program *program, const char *format,
                                        const uint32_t *words, size_t count,
                                        char text[SONDE_FIRMWARE_MAX_TEXT]);

// lines.c. False when memory runs out.
bool sondelib_find_units(struct program *program);

// printable.c. Spells control characters and bytes that are no UTF-8 as in C.
void sondelib_printable(char to[SONDE_FIRMWARE_MAX_TEXT], const char *text, size_t bytes);

#endif
