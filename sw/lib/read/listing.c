// Turns a listing of memory back into its bytes. A line that cannot be read leaves zeros, which the
// capture's checksums then find.
#include "../decode/layout.h"
#include "arrival.h"
#include "listing_line.h"
#include "scratch.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_JUMP = 1 << 24,    // an address further on than this begins another stretch
    MAX_REPEATED = 1 << 26 // bytes other than zeros that all the lines of * may stand for
};
#define MAX_ZEROS (UINT64_C(1) << 32) // that one of them may stand for

// Addresses that lie in the result as they lay in memory.
struct stretch {
    bool begun;
    uint64_t address, offset; // of its first byte
    uint64_t next;            // the address after its last line
};

struct listing {
    uint64_t bytes_of[LINE_CHECKED + 1]; // by kind of line
    enum line_kind kind;                 // the one that holds the data; all else is console text
    struct stretch stretch, previous;
    uint64_t upper, word_index;
    bool has_word_index, repeating;
    uint64_t repeated;
    struct listing_line line, last;
    struct scratch scratch;
};

static int for_each_line(struct storage *storage, struct listing *listing,
                         void (*take)(struct listing *)) {
    uint8_t block[16384];
    char text[MAX_LINE];
    size_t length = 0;
    uint64_t size = storage->reader.size;
    for (uint64_t offset = 0; offset < size;
         offset = storage_next_data(storage, offset + sizeof block)) {
        size_t bytes = min64(sizeof block, size - offset);
        int error = storage_read(storage, offset, block, bytes);
        if (error)
            return error;
        for (size_t i = 0; i < bytes; i++) {
            bool line_end = block[i] == '\n' || block[i] == '\r';
            // Listings are ASCII, so this also takes away a byte-order mark, and half of UTF-16.
            if (!line_end && block[i] && block[i] < 0x80 && length + 1 < sizeof text)
                text[length++] = (char)block[i];
            if (length && (line_end || offset + i + 1 == size)) {
                text[length] = '\0';
                length = 0;
                sondelib_parse_line(text, &listing->line);
                take(listing);
            }
        }
    }
    return 0;
}

static void count_line(struct listing *listing) {
    if (listing->line.kind <= LINE_CHECKED)
        listing->bytes_of[listing->line.kind] += listing->line.bytes;
}

static bool continues(const struct stretch *stretch, uint64_t address) {
    return stretch->begun && address > stretch->address &&
           excess(address, stretch->next) <= MAX_JUMP;
}

static void put(struct listing *listing, uint64_t address, const struct listing_line *line) {
    struct stretch *stretch = &listing->stretch;
    // The stretch before goes on if only a garbled address, or a look at a register, came between.
    if (listing->previous.begun && address != stretch->next &&
        address - listing->previous.next <= 2 * line->bytes) {
        *stretch = listing->previous;
        listing->previous.begun = false;
    } else if (!continues(stretch, address)) {
        listing->previous = *stretch;
        *stretch = (struct stretch){true, address, listing->scratch.size, address};
    }
    sondelib_scratch_put(&listing->scratch, stretch->offset + (address - stretch->address),
                         line->data, line->bytes);
    stretch->next = address + line->bytes;
}

static void repeat_until(struct listing *listing, uint64_t address) {
    const struct listing_line *last = &listing->last;
    struct stretch *stretch = &listing->stretch;
    uint64_t bytes = excess(address, stretch->next);
    listing->repeating = false;
    if (!last->bytes || !bytes)
        return;
    if (all_zero(last->data, last->bytes) && bytes <= MAX_ZEROS) {
        stretch->next = address;
        listing->scratch.size =
            max64(listing->scratch.size, stretch->offset + (address - stretch->address));
    } else if (bytes <= MAX_REPEATED - listing->repeated) {
        listing->repeated += bytes;
        for (; bytes >= last->bytes; bytes -= last->bytes)
            put(listing, stretch->next, last);
    }
}

static void put_line(struct listing *listing) {
    const struct listing_line *line = &listing->line;
    // hexdump and od end with an address alone.
    if (listing->repeating)
        repeat_until(listing, line->address);
    if (line->kind == LINE_UPPER) {
        listing->upper = line->address;
    } else if (line->kind == LINE_WORD_INDEX) {
        listing->word_index = line->address;
        listing->has_word_index = true;
    } else if (line->kind == LINE_REPEAT) {
        listing->repeating = listing->kind == LINE_ADDRESSED;
    } else if (line->kind == listing->kind) {
        uint64_t address = line->kind != LINE_BARE   ? listing->upper + line->address
                           : listing->has_word_index ? listing->word_index * line->width
                                                     : listing->stretch.next;
        listing->has_word_index = false;
        put(listing, address, line);
        listing->last.bytes = line->bytes;
        memcpy(listing->last.data, line->data, line->bytes);
    }
}

bool sondelib_unlist(struct storage **storage, struct sonde_decode_error *error) {
    struct listing *listing = calloc(1, sizeof *listing);
    if (!listing)
        return sondelib_fail(error, "%s", strerror(ENOMEM));
    int failure = for_each_line(*storage, listing, count_line);
    listing->kind = LINE_BARE;
    for (enum line_kind kind = LINE_ADDRESSED; kind <= LINE_CHECKED; kind++)
        if (listing->bytes_of[kind] > listing->bytes_of[listing->kind])
            listing->kind = kind;
    bool done = true;
    if (!failure && listing->bytes_of[listing->kind] >= SONDE_HEADER_BYTES) {
        sondelib_scratch_open(&listing->scratch);
        failure = for_each_line(*storage, listing, put_line);
        done = sondelib_replace_storage(storage, &listing->scratch, error);
    }
    free(listing);
    return failure ? sondelib_fail(error, "%s", sondelib_storage_error(failure)) : done;
}
