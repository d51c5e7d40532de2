// Finds a message's format, and the strings that its arguments point to.
#include "program.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool sondelib_find_constants(struct program *program) {
    size_t names;
    if (elf_getshdrstrndx(program->elf, &names) != 0)
        return true;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(program->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_PROGBITS)
            continue;
        const char *name = elf_strptr(program->elf, names, header.sh_name);
        bool formats = name && strcmp(name, ".sonde_log") == 0;
        bool constant = (header.sh_flags & (SHF_ALLOC | SHF_WRITE)) == SHF_ALLOC;
        errno = 0;
        Elf_Data *data = formats || constant ? elf_rawdata(section, NULL) : NULL;
        if (!data && errno == ENOMEM)
            return false;
        if (!data || !data->d_buf)
            continue;
        struct constants found = {header.sh_addr, data->d_buf, data->d_size};
        if (formats)
            program->formats = found;
        else if (!VECTOR_APPEND(program->constants, found))
            return false;
    }
    return true;
}

static const char *string_in(const struct constants *section, uint64_t offset) {
    return offset < section->size && memchr(section->bytes + offset, 0, section->size - offset)
               ? section->bytes + offset
               : NULL;
}

const char *sondelib_string_at(const struct program *program, uint64_t address) {
    const char *text = NULL;
    for (size_t i = 0; !text && i < program->constants.count; i++)
        text =
            string_in(&program->constants.items[i], address - program->constants.items[i].address);
    return text;
}

static bool is_place(const char *text) {
    const char *colon = text ? strrchr(text, ':') : NULL;
    return colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")];
}

// A word from another build is unlikely to hit the start of a string with a place behind it.
static const char *format_at(const struct program *program, uint32_t word, const char **place) {
    uint32_t offset = word - (uint32_t)program->formats.address;
    const char *format = string_in(&program->formats, offset);
    if (!format || (offset && format[-1]))
        return NULL;
    *place = string_in(&program->formats, offset + strlen(format) + 1);
    return is_place(*place) ? format : NULL;
}

void sonde_firmware_message(const struct sonde_firmware *firmware, unsigned core,
                            const uint32_t *words, size_t count,
                            struct sonde_firmware_message *message) {
    const struct program *program;
    for (size_t i = 0; count && (program = sondelib_program(firmware, (int)core, i)); i++) {
        const char *place, *format = format_at(program, words[0], &place);
        if (format) {
            message->fit = sondelib_format(program, format, words + 1, count - 1, message->text);
            sondelib_printable(message->place, place, strlen(place));
            return;
        }
    }
    message->fit = SONDE_FIRMWARE_NO_FORMAT;
    *message->place = '\0';
    size_t used = (size_t)snprintf(message->text, sizeof message->text, "[no format]");
    for (size_t i = 0; i < count && used < sizeof message->text; i++)
        used += (size_t)snprintf(message->text + used, sizeof message->text - used, " %08" PRIx32,
                                 words[i]);
}
