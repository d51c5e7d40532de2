// Appends notes to the region (docs/format.md). Nothing else in the driver calls this file.
#include "sonde_notes.h"
#include "sonde_io.h"

// An ELF note is the sizes of its owner's name and of its data, its type, that name, and the data.
enum { ELF_NAME_SIZE = 0, ELF_DATA_SIZE = 4, ELF_TYPE = 8, ELF_NAME = 12, ELF_DATA = 16 };
enum { NT_GNU_BUILD_ID = 3, OWNER_GNU = 0x00554E47 };

// Up to four bytes, which need no alignment.
static uint32_t word_of(const uint8_t *bytes, uint32_t count) {
    uint32_t word = 0;
    for (uint32_t i = smaller(count, 4); i-- > 0;) {
        word = (word << 8) | bytes[i];
    }
    return word;
}

static void store_pair(const struct sonde *sonde, uint64_t address, uint64_t value) {
    sonde_io_store(sonde, address, (uint32_t)value);
    sonde_io_store(sonde, address + 4, (uint32_t)(value >> 32));
}

// Ends a structure with its checksum, and makes it visible.
static void close_structure(const struct sonde *sonde, uint32_t seed, uint64_t address,
                            uint32_t bytes) {
    sonde_io_store(sonde, address + bytes - 4,
                   sonde_io_checksum_memory(sonde, seed, address, bytes - 4));
    sonde_io_publish(sonde, address, bytes);
}

static void update_header(const struct sonde *sonde) {
    const struct sonde_region *region = &sonde->region;
    store_pair(sonde, region->address + SONDE_HEADER_REGION_BYTES, region->bytes);
    store_pair(sonde, region->address + SONDE_HEADER_NOTES_OFFSET,
               notes_address(region) - region->address);
    sonde_io_store(sonde, region->address + SONDE_HEADER_NOTES_BYTES, region->notes_bytes);
    close_structure(sonde, SONDE_HEADER_SEED, region->address, region->header_bytes);
}

enum sonde_error sonde_note(struct sonde *sonde, enum sonde_note_kind kind, uint32_t index,
                            const void *data, size_t bytes) {
    struct sonde_region *region = &sonde->region;
    if (kind == 0 || (uint32_t)kind > FIELD_OF(UINT32_MAX, SONDE_NOTE_HEAD_CONTENT_KIND) ||
        index > SONDE_NOTE_HEAD_CONTENT_INDEX_MASK || data == NULL || bytes == 0) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (region->bytes == 0 || region->format == 1) {
        return SONDE_ERROR_ABSENT;
    }
    uint32_t length = (uint32_t)bytes;
    if (bytes > MAX_SPAN || region->notes_bytes > MAX_SPAN ||
        note_bytes(length) > region->bytes_on_offer - region->bytes) {
        return SONDE_ERROR_NO_SPACE;
    }
    uint64_t address = region->address + region->bytes;
    sonde_io_store(sonde, address + SONDE_NOTE_HEAD_CONTENT,
                   AS_FIELD(SONDE_NOTE_HEAD_CONTENT_MAGIC, SONDE_NOTE_HEAD_CONTENT_MAGIC) |
                       AS_FIELD(kind, SONDE_NOTE_HEAD_CONTENT_KIND) | index);
    sonde_io_store(sonde, address + SONDE_NOTE_HEAD_LENGTH, length);
    for (uint32_t offset = 0; offset < length; offset += 4) {
        sonde_io_store(sonde, address + SONDE_NOTE_HEAD_BYTES + offset,
                       word_of((const uint8_t *)data + offset, length - offset));
    }
    // The note first, so that no header ever points to one that is not there.
    close_structure(sonde, region->run_id, address, note_bytes(length));
    region->bytes += note_bytes(length);
    region->notes_bytes += note_bytes(length);
    update_header(sonde);
    return SONDE_OK;
}

enum sonde_error sonde_note_names(struct sonde *sonde, const void *text, size_t bytes) {
    return sonde_note(sonde, SONDE_NOTE_NAMES, 0, text, bytes);
}

enum sonde_error sonde_note_build_id(struct sonde *sonde, uint32_t core, const void *id,
                                     size_t bytes) {
    return sonde_note(sonde, SONDE_NOTE_BUILD_ID, core, id, bytes);
}

enum sonde_error sonde_note_gnu_build_id(struct sonde *sonde, uint32_t core, const void *section) {
    const uint8_t *note = section;
    if (note == NULL || word_of(note + ELF_NAME_SIZE, 4) != ELF_DATA - ELF_NAME ||
        word_of(note + ELF_TYPE, 4) != NT_GNU_BUILD_ID ||
        word_of(note + ELF_NAME, 4) != OWNER_GNU) {
        return SONDE_ERROR_ARGUMENT;
    }
    return sonde_note_build_id(sonde, core, note + ELF_DATA, word_of(note + ELF_DATA_SIZE, 4));
}
