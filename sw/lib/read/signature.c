// Finds the captures among other bytes, by their headers.
#define _GNU_SOURCE // memmem
#include "../decode/layout.h"
#include "arrival.h"

#include <string.h>

enum {
    STEP_BYTES = 65536,
    WIDEST_WORD = 64,
    CHUNKS_TO_TRACE = 64 // how far behind a header the trace is looked for
};

// Hands each match in the storage to `take`, with the bytes around it, until that returns false.
// They reach WIDEST_WORD back and MAX_HEADER_BYTES on, and are zero outside the storage.
typedef bool match_taker(void *context, uint64_t offset, const uint8_t *match);
static int search(struct storage *storage, const uint8_t *pattern, match_taker *take,
                  void *context) {
    uint8_t buffer[WIDEST_WORD + STEP_BYTES + MAX_HEADER_BYTES], *step = buffer + WIDEST_WORD;
    uint64_t size = storage->reader.size;
    for (uint64_t offset = 0; offset < size;
         offset = storage_next_data(storage, offset + STEP_BYTES)) {
        size_t back = min64(offset, WIDEST_WORD);
        size_t bytes = min64(STEP_BYTES + MAX_HEADER_BYTES, size - offset);
        memset(buffer, 0, WIDEST_WORD);
        memset(step + bytes, 0, min64(MAX_HEADER_BYTES, STEP_BYTES + MAX_HEADER_BYTES - bytes));
        int error = storage_read(storage, offset - back, step - back, back + bytes);
        if (error)
            return error;
        const uint8_t *end = step + min64(bytes, STEP_BYTES + SIGNATURE_BYTES - 1);
        for (const uint8_t *at = step;
             (at = memmem(at, (size_t)(end - at), pattern, SIGNATURE_BYTES)); at++)
            if (!take(context, offset + (size_t)(at - step), at))
                return 0;
    }
    return 0;
}

struct found {
    uint64_t offset;
    bool whole, chunked;
    bool repeats; // a drain of format 2, which sends its header again and again
    uint32_t run_id;
    uint64_t region_address, region_bytes;
};

struct census {
    struct storage *storage;
    unsigned wanted;
    struct place *place;
    struct found current;
    bool trace_seen; // in the current capture
};

static struct found describe(uint64_t offset, const uint8_t *header) {
    bool whole = header_is_whole(header), chunked = FIELD(header, SONDE_HEADER_FORMAT, CHUNKED);
    return (struct found){.offset = offset,
                          .whole = whole,
                          .chunked = chunked,
                          .repeats =
                              whole && chunked && FIELD(header, SONDE_HEADER_FORMAT, VERSION) >= 2,
                          .run_id = load32(header + SONDE_HEADER_RUN_ID),
                          .region_address = load64(header + SONDE_HEADER_REGION_ADDRESS),
                          .region_bytes = load64(header + SONDE_HEADER_REGION_BYTES)};
}

// The position of the first trace chunk behind a header, if one follows soon.
static bool find_trace(struct storage *storage, uint64_t offset, const uint8_t *header,
                       uint64_t *position) {
    uint8_t chunk[SONDE_CHUNK_HEAD_BYTES];
    offset += preamble_bytes(header);
    for (int i = 0; i < CHUNKS_TO_TRACE && offset + sizeof chunk <= storage->reader.size; i++) {
        if (storage_read(storage, offset, chunk, sizeof chunk) != 0 ||
            !chunk_header_is_whole(chunk, load32(header + SONDE_HEADER_RUN_ID)))
            break;
        *position = load64(chunk + SONDE_CHUNK_HEAD_POSITION);
        if (FIELD(chunk, SONDE_CHUNK_HEAD_CONTENT, KIND) == SONDE_CHUNK_KIND_TRACE)
            return true;
        offset += sizeof chunk + load32(chunk + SONDE_CHUNK_HEAD_LENGTH);
    }
    return false;
}

static bool belongs_to(const struct found *current, const struct found *next) {
    if (current->repeats)
        return !next->whole || (next->repeats && next->run_id == current->run_id);
    // Inside a dump may lie the header of an earlier region, which was at another address.
    return current->whole && !current->chunked &&
           next->offset - current->offset < current->region_bytes &&
           next->region_address != current->region_address;
}

static bool count_header(void *context, uint64_t offset, const uint8_t *header) {
    struct census *census = context;
    struct place *place = census->place;
    // The firmware that writes the signature holds it too.
    if (offset && !header_is_plausible(header))
        return true;
    struct found next = describe(offset, header);
    uint64_t position = 0;
    bool has_trace = next.repeats && find_trace(census->storage, offset, header, &position);
    // After a loss of power the run id can come again. The trace then starts over.
    bool starts_over = has_trace && position == 0 && census->trace_seen;
    census->trace_seen |= has_trace;
    if (place->captures && belongs_to(&census->current, &next) && !starts_over)
        return true;

    bool replaces_damaged = place->captures && !census->current.whole && next.repeats;
    place->captures += !replaces_damaged;
    census->current = next;
    census->trace_seen = has_trace;
    if (place->captures == census->wanted) {
        // A listener that joined late has chunks before its first header.
        place->offset = next.repeats && place->captures == 1 ? 0 : offset;
        place->header = offset;
    } else if (place->captures == census->wanted + 1 && !replaces_damaged) {
        place->end = offset;
    }
    return true;
}

int sondelib_find_capture(struct storage *storage, unsigned number, struct place *place) {
    *place = (struct place){.end = storage->reader.size};
    struct census census = {.storage = storage, .wanted = number, .place = place};
    return search(storage, (const uint8_t *)SIGNATURE, count_header, &census);
}

// Byte i of each word lies where byte `i ^ mask` should.
struct swap {
    unsigned mask;
    bool found;
    uint64_t header;
};

static bool try_swap(void *context, uint64_t offset, const uint8_t *match) {
    struct swap *swap = context;
    size_t back = swap->mask - swap->mask % SIGNATURE_BYTES;
    uint8_t header[SONDE_HEADER_BYTES];
    for (size_t i = 0; i < sizeof header; i++)
        header[i] = (match - back)[i ^ swap->mask];
    swap->header = offset - back;
    swap->found = offset >= back && header_is_plausible(header);
    return !swap->found;
}

static int copy_swapped(struct storage *storage, const struct swap *swap, struct scratch *scratch) {
    uint8_t swapped[4096], plain[sizeof swapped];
    uint64_t size = storage->reader.size;
    for (uint64_t offset = swap->header % WIDEST_WORD; offset < size; offset += sizeof swapped) {
        uint64_t zeros = storage_next_data(storage, offset) - offset;
        offset = min64(offset + zeros - zeros % sizeof swapped, size);
        size_t bytes = min64(sizeof swapped, size - offset);
        memset(swapped, 0, sizeof swapped);
        int error = storage_read(storage, offset, swapped, bytes);
        if (error)
            return error;
        for (size_t i = 0; i < bytes; i++)
            plain[i] = swapped[i ^ swap->mask];
        sondelib_scratch_put(scratch, offset, plain, bytes);
    }
    return 0;
}

bool sondelib_unswap(struct storage **storage, struct sonde_decode_error *error) {
    // The bytes of words of 32, 16, 64, 128, 256 and 512 bits; the halves of 32 and 64 bits.
    static const unsigned masks[] = {3, 1, 7, 15, 31, 63, 2, 4};
    struct swap swap = {0};
    int failure = 0;
    for (size_t i = 0; i < sizeof masks / sizeof *masks && !swap.found && !failure; i++) {
        uint8_t pattern[SIGNATURE_BYTES];
        swap.mask = masks[i];
        for (size_t k = 0; k < sizeof pattern; k++)
            pattern[k] = (uint8_t)SIGNATURE[k ^ swap.mask % SIGNATURE_BYTES];
        failure = search(*storage, pattern, try_swap, &swap);
    }
    bool done = true;
    if (swap.found) {
        struct scratch scratch;
        sondelib_scratch_open(&scratch);
        failure = copy_swapped(*storage, &swap, &scratch);
        done = sondelib_replace_storage(storage, &scratch, error);
    }
    return failure ? sondelib_fail(error, "%s", sondelib_storage_error(failure)) : done;
}
