// Notes let a capture of format 2 explain itself: its names, and which firmware made it.
//
// Add them after sonde_region_create, for each run, and before other cores share the `struct
// sonde`. Each one grows the region into the rest of the memory on offer, by 12 to 15 bytes more
// than its data. SONDE_ERROR_ABSENT: there is no region, or it is of format 1.
#ifndef SONDE_NOTES_H
#define SONDE_NOTES_H

#include "sonde.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_ANY_CORE 0xFFFFU

enum sonde_note_kind { SONDE_NOTE_NAMES = 1, SONDE_NOTE_BUILD_ID, SONDE_NOTE_ADAPTER };

// The index is below 65,536. A note replaces an earlier one of the same kind and index.
enum sonde_error sonde_note(struct sonde *sonde, enum sonde_note_kind kind, uint32_t index,
                            const void *data, size_t bytes);
// The bytes of a names file.
enum sonde_error sonde_note_names(struct sonde *sonde, const void *text, size_t bytes);
enum sonde_error sonde_note_build_id(struct sonde *sonde, uint32_t core, const void *id,
                                     size_t bytes);
// Takes the id from the start of the section .note.gnu.build-id, which `ld --build-id` makes.
// SONDE_ERROR_ARGUMENT: that is no such note.
enum sonde_error sonde_note_gnu_build_id(struct sonde *sonde, uint32_t core, const void *section);

// At file scope, with GCC or Clang on an ELF target: defines `const char name[]` as the bytes of a
// file, and `const uint32_t name_bytes`. The path is from where the compiler runs, or from a -I.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared
#define SONDE_EMBED(name, path)                                                                    \
    __asm__(".pushsection .rodata." #name ", \"a\"\n"                                              \
            ".balign 4\n"                                                                          \
            ".globl " #name ", " #name "_bytes\n"                                                  \
            ".hidden " #name ", " #name "_bytes\n" #name "_bytes: .4byte 1f - " #name "\n" #name   \
            ": .incbin \"" path "\"\n"                                                             \
            "1: .popsection");                                                                     \
    extern const uint32_t name##_bytes;                                                            \
    extern const char name[]
// NOLINTEND(bugprone-macro-parentheses)

#ifdef __cplusplus
}
#endif
#endif
