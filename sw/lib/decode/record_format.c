#include "record_format.h"

size_t sondelib_record_bytes(struct sonde_capture *capture, struct window *window, uint64_t offset,
                             uint64_t room) {
    const uint8_t *p = sondelib_window(capture, window, offset, SONDE_RECORD_HEAD_TIME_LO);
    if (!p || FIELD(p, SONDE_RECORD_HEAD_FLAGS, MAGIC) != SONDE_RECORD_HEAD_FLAGS_MAGIC)
        return 0;
    size_t first = FIELD(p, SONDE_RECORD_HEAD_RANGE, FIRST);
    size_t count = FIELD(p, SONDE_RECORD_HEAD_RANGE, COUNT);
    size_t bytes =
        SONDE_RECORD_HEAD_BYTES + SONDE_UNIT_BYTES * ((count + 1) / 2) + SONDE_RECORD_TAIL_BYTES;
    return count && first + count <= capture->header.parameters.counters && bytes <= room ? bytes
                                                                                          : 0;
}

static void read_changes(const uint8_t *head, const uint8_t *tail,
                         struct sonde_decode_record *record) {
    record->order = (uint16_t)(FIELD(tail, SONDE_RECORD_TAIL_MISSED, ORDER_HI)
                                   << SONDE_RECORD_HEAD_TIME_HI_ORDER_LO_WIDTH |
                               FIELD(head, SONDE_RECORD_HEAD_TIME_HI, ORDER_LO));
    record->era = FIELD(head, SONDE_RECORD_HEAD_RANGE, ERA);
    record->changed = load32(tail + SONDE_RECORD_TAIL_CHANGED);
    record->group = FIELD(head, SONDE_RECORD_HEAD_RANGE, GROUP);
    record->all_groups = FIELD(head, SONDE_RECORD_HEAD_RANGE, ALL_GROUPS);
    record->reconfigured = FIELD(head, SONDE_RECORD_HEAD_FLAGS, RECONFIGURED);
    record->replaced = FIELD(head, SONDE_RECORD_HEAD_FLAGS, REPLACED);
    if (record->sample)
        return;
    record->sequence = FIELD(tail, SONDE_COPY_TAIL_SEQUENCE, NUMBER);
    record->missed = 0;
    record->resumed = FIELD(tail, SONDE_COPY_TAIL_LOAD, RESUMED);
    record->discarded = FIELD(tail, SONDE_COPY_TAIL_LOAD, DISCARDED);
    // Both parts of the source lie where they do in the address.
    record->source =
        (load32(tail + SONDE_COPY_TAIL_SEQUENCE) & SONDE_COPY_TAIL_SEQUENCE_SOURCE_HI_MASK) |
        (load32(tail + SONDE_COPY_TAIL_LOAD) & SONDE_COPY_TAIL_LOAD_SOURCE_LO_MASK);
}

const uint8_t *sondelib_read_record(struct sonde_capture *capture, struct window *window,
                                    uint64_t offset, uint64_t room,
                                    struct sonde_decode_record *record) {
    size_t bytes = sondelib_record_bytes(capture, window, offset, room);
    const uint8_t *p = bytes ? sondelib_window(capture, window, offset, bytes) : NULL;
    if (!p || !run_checksum_holds(capture, p, bytes))
        return NULL;
    const uint8_t *tail = p + bytes - SONDE_RECORD_TAIL_BYTES;
    *record = (struct sonde_decode_record){.time = load_time(p + SONDE_RECORD_HEAD_TIME_LO),
                                           .offset = capture->base + offset,
                                           .fifo = FIELD(p, SONDE_RECORD_HEAD_FLAGS, FIFO),
                                           .tag = FIELD(p, SONDE_RECORD_HEAD_FLAGS, TAG),
                                           .cleared = FIELD(p, SONDE_RECORD_HEAD_FLAGS, CLEARED),
                                           .loaded = FIELD(p, SONDE_RECORD_HEAD_FLAGS, LOADED),
                                           .sample = FIELD(p, SONDE_RECORD_HEAD_FLAGS, SAMPLE),
                                           .sequence = load32(tail + SONDE_RECORD_TAIL_SEQUENCE),
                                           .missed = FIELD(tail, SONDE_RECORD_TAIL_MISSED, COUNT),
                                           .first = FIELD(p, SONDE_RECORD_HEAD_RANGE, FIRST),
                                           .count = FIELD(p, SONDE_RECORD_HEAD_RANGE, COUNT)};
    if (is_format_2(capture))
        read_changes(p, tail, record);
    return p;
}

uint64_t sondelib_chunk_address(struct sonde_capture *capture, struct window *window,
                                const struct chunk *chunk) {
    return is_format_2(capture) && sondelib_chunk_fits(capture, window, chunk)
               ? capture->header.region_address + chunk->position
               : NO_ADDRESS;
}
