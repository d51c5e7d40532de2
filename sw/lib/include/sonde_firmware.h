// The programs that a capture was taken of, read from their ELF files: functions, source lines and
// the text of messages. sonde_names_core gives the core of an event. Events carry the low 32 bits
// of an address, and so do these functions. All text is valid UTF-8 without control characters.
#ifndef SONDE_FIRMWARE_H
#define SONDE_FIRMWARE_H

#include "sonde_names.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_FIRMWARE_MAX_FILES 64
#define SONDE_FIRMWARE_MAX_TEXT 1024 // bytes with the final zero; longer text ends in "..."
#define SONDE_FIRMWARE_EVERY_CORE (-1)

struct sonde_firmware_file {
    const char *path;
    int core; // that runs it, or SONDE_FIRMWARE_EVERY_CORE
};

struct sonde_firmware;

// A core may have several files, such as a boot ROM and an application; of two that hold an
// address, the earlier counts. On failure this returns NULL and says "FILE: cause".
struct sonde_firmware *sonde_firmware_open(const struct sonde_firmware_file *files, size_t count,
                                           struct sonde_decode_error *error);
void sonde_firmware_close(struct sonde_firmware *firmware);

// Compares the files with the build ids that a capture holds, if any. A file that was given for
// every core then no longer serves the cores that ran another, and a file with the right id counts
// before those that no id names. False, with a message, if a file is wrong.
bool sonde_firmware_match(struct sonde_firmware *firmware, const struct sonde_capture *capture,
                          struct sonde_decode_error *error);

// In all that follows, `firmware` may be NULL, which knows nothing.

struct sonde_firmware_program {
    const char *path;
    bool has_lines;
    const uint8_t *build_id;
    size_t build_id_bytes; // 0 if it was linked without one
};

// The `index`th file that serves a core, or with SONDE_FIRMWARE_EVERY_CORE any core; then NULL.
const struct sonde_firmware_program *sonde_firmware_program(const struct sonde_firmware *firmware,
                                                            int core, size_t index);

struct sonde_firmware_function {
    // Demangled, and unique: of two with one name, each has its origin added, as "init (uart.c)".
    const char *name;
    uint32_t address, bytes;
    uint32_t index; // counts from 0 through all files
};

size_t sonde_firmware_functions(const struct sonde_firmware *firmware);
const struct sonde_firmware_function *sonde_firmware_function(const struct sonde_firmware *firmware,
                                                              size_t index);
// NULL if no symbol covers the address.
const struct sonde_firmware_function *
sonde_firmware_function_at(const struct sonde_firmware *firmware, unsigned core, uint32_t address);

struct sonde_firmware_place {
    char function[SONDE_FIRMWARE_MAX_TEXT];
    char file[SONDE_FIRMWARE_MAX_TEXT]; // "" if unknown
    unsigned line;                      // 0 if unknown
    bool inlined;                       // into the next place
};

// Fills at most `most` places and returns their number, which is 0 if no symbol covers the address.
// The first is the line of the address itself. If that was inlined, the lines of the calls follow.
size_t sonde_firmware_places(const struct sonde_firmware *firmware, unsigned core, uint32_t address,
                             struct sonde_firmware_place *places, size_t most);

// Where the function of this index, which must exist, begins.
void sonde_firmware_function_place(const struct sonde_firmware *firmware, size_t index,
                                   struct sonde_firmware_place *place);

// Only the file and line of the address itself, which is quicker.
void sonde_firmware_line(const struct sonde_firmware *firmware, unsigned core, uint32_t address,
                         struct sonde_firmware_place *place);

// Whether any of these three has given a line as unknown because memory ran out.
bool sonde_firmware_lacked_memory(const struct sonde_firmware *firmware);

// The name of the variable that begins at an address. False if there is none.
bool sonde_firmware_object(const struct sonde_firmware *firmware, int core, uint32_t address,
                           char name[SONDE_FIRMWARE_MAX_TEXT]);
// The name of a task: its row in `names`, or the data object at that address, or such as "task 3".
void sonde_firmware_task_name(const struct sonde_firmware *firmware,
                              const struct sonde_names *names, unsigned core, uint32_t task,
                              char name[SONDE_FIRMWARE_MAX_TEXT]);

enum sonde_firmware_fit {
    SONDE_FIRMWARE_FITS,
    SONDE_FIRMWARE_NO_FORMAT,   // the first word is no entry of .sonde_log; the text has the words
    SONDE_FIRMWARE_UNSUPPORTED, // from a conversion such as %n on, the text is the format itself
    SONDE_FIRMWARE_TOO_FEW,     // an argument without its words is shown as "?"
    SONDE_FIRMWARE_TOO_MANY
};

struct sonde_firmware_message {
    enum sonde_firmware_fit fit;
    char text[SONDE_FIRMWARE_MAX_TEXT];  // without the format's final line end
    char place[SONDE_FIRMWARE_MAX_TEXT]; // "FILE:LINE", or ""
};

// Formats the words of a SONDE_LOG message, which sonde_messages.h collects from its events.
void sonde_firmware_message(const struct sonde_firmware *firmware, unsigned core,
                            const uint32_t *words, size_t count,
                            struct sonde_firmware_message *message);

#ifdef __cplusplus
}
#endif
#endif
