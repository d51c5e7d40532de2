// Holds the ELF files to the build ids in a capture's notes.
#include "program.h"

#include <stdio.h>

enum { SHOWN_BYTES = 32 };

struct hex {
    char text[2 * SHOWN_BYTES + 1];
};

static struct hex hex_of(const uint8_t *id, size_t bytes) {
    struct hex hex = {""};
    for (size_t i = 0; i < bytes && i < SHOWN_BYTES; i++)
        snprintf(hex.text + 2 * i, 3, "%02x", id[i]);
    return hex;
}

// NULL if the capture does not tell what the core ran.
static const struct sonde_capture_note *build_of(const struct sonde_capture *capture, int core) {
    const struct sonde_capture_note *own =
        sonde_capture_note(capture, SONDE_CAPTURE_NOTE_BUILD_ID, (unsigned)core);
    return own ? own
               : sonde_capture_note(capture, SONDE_CAPTURE_NOTE_BUILD_ID, SONDE_CAPTURE_ANY_CORE);
}

static bool serves(const struct use *use, int core) {
    return use->core == core || use->core == SONDE_FIRMWARE_EVERY_CORE;
}

static bool is_build(const struct use *use, const struct sonde_capture_note *build) {
    const struct sonde_firmware_program *shown = &use->program->shown;
    return build && shown->build_id_bytes && build->bytes == shown->build_id_bytes &&
           memcmp(build->data, shown->build_id, build->bytes) == 0;
}

static bool ran_on_a_core(const struct use *use, const struct sonde_capture *capture) {
    for (int core = 0; core <= UINT8_MAX; core++)
        if (serves(use, core) && is_build(use, build_of(capture, core)))
            return true;
    return false;
}

static bool has_its_build(const struct sonde_firmware *firmware, int core,
                          const struct sonde_capture_note *build) {
    for (const struct use *use = firmware->use; use < firmware->use + firmware->uses; use++)
        if (serves(use, core) && is_build(use, build))
            return true;
    return false;
}

static bool refuse(const struct use *use, int core, const struct sonde_capture_note *build,
                   struct sonde_decode_error *error) {
    const struct sonde_firmware_program *shown = &use->program->shown;
    return sondelib_fail(error, "%s: wrong ELF: %s%s, but core %d ran build %s", shown->path,
                         shown->build_id_bytes ? "its build id is " : "it has no build id",
                         hex_of(shown->build_id, shown->build_id_bytes).text, core,
                         hex_of(build->data, build->bytes).text);
}

bool sonde_firmware_match(struct sonde_firmware *firmware, const struct sonde_capture *capture,
                          struct sonde_decode_error *error) {
    size_t proven = 0;
    for (size_t i = 0; i < firmware->uses; i++) {
        struct use use = firmware->use[i];
        bool ran = ran_on_a_core(&use, capture);
        for (int core = 0; core <= UINT8_MAX; core++) {
            const struct sonde_capture_note *build = build_of(capture, core);
            if (!build || !serves(&use, core) || is_build(&use, build))
                continue;
            // A file that no note names may be a second one of its core, such as a boot ROM.
            if (!ran && !has_its_build(firmware, core, build))
                return refuse(&use, core, build, error);
            use.barred[core] = ran;
        }
        // Such a file must not hide the addresses of one that did run.
        if (ran) {
            memmove(&firmware->use[proven + 1], &firmware->use[proven], (i - proven) * sizeof use);
            firmware->use[proven++] = use;
        }
    }
    return true;
}
