// The capture header and its counter table.
#include "../../driver/sonde_regs.h"
#include "capture_internal.h"

#include <string.h>

enum {
    NEWEST_FORMAT = 2,
    SMALLEST_SLOT = SONDE_RECORD_HEAD_BYTES + SONDE_UNIT_BYTES + SONDE_RECORD_TAIL_BYTES
};

// Keeps every sum of an offset and a length far from overflow.
#define MAX_OFFSET (UINT64_C(1) << 62)

_Static_assert(SONDE_CAPTURE_MAX_AREAS == SONDE_MAX_AREAS, "the public header has the format's");
_Static_assert(SONDE_CAPTURE_MAX_PAYLOAD == SONDE_MAX_PAYLOAD_WORDS, "likewise");

static void read_parameters(struct sonde_capture_parameters *p, const uint8_t *bytes) {
    unsigned *const fields[] = {&p->counters,           &p->events_per_counter,
                                &p->inc_width,          &p->injection_fifos,
                                &p->trace_sources,      &p->trace_channels,
                                &p->trace_classes,      &p->trace_payload_words,
                                &p->trace_queue_depth,  &p->trace_buffers,
                                &p->trace_buffer_bytes, &p->axi_data_width,
                                &p->axi_addr_width,     &p->axi_id_width,
                                &p->axi_max_burst,      &p->axi_max_outstanding,
                                &p->external_time};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        *fields[i] = load16(bytes + 2 * i);
}

static uint64_t area_bytes(const struct sonde_capture_area *area) {
    return (uint64_t)area->slots * area->slot_bytes;
}

static bool overlap(const struct sonde_capture_area *a, const struct sonde_capture_area *b) {
    return max64(a->offset, b->offset) <
           min64(a->offset + area_bytes(a), b->offset + area_bytes(b));
}

// The first field that decoding depends on and that no hardware can have, or NULL.
static const char *impossible_field(const struct sonde_capture_header *header) {
    const struct sonde_capture_parameters *p = &header->parameters;
    if (p->counters > SONDE_CAPTURE_MAX_COUNTERS)
        return "COUNTERS";
    if (p->trace_sources > SONDE_CAPTURE_MAX_SOURCES)
        return "TRACE_SOURCES";
    if (p->axi_data_width != 32 && p->axi_data_width != 64 && p->axi_data_width != 128)
        return "AXI_DATA_WIDTH";
    if (header->ring_blocks && header->ring_offset > MAX_OFFSET)
        return "offset of the trace ring";
    for (unsigned i = 0; i < header->areas; i++) {
        const struct sonde_capture_area *area = &header->area[i];
        if (area->offset > MAX_OFFSET || area_bytes(area) > MAX_OFFSET ||
            (area->slots && area->slot_bytes < SMALLEST_SLOT))
            return "layout of an area";
        for (unsigned other = 0; other < i; other++)
            if (overlap(area, &header->area[other]))
                return "layout, in which areas overlap";
    }
    return NULL;
}

void sondelib_read_counter_table(struct sonde_capture *capture, uint64_t offset, bool explain) {
    struct sonde_capture_header *header = &capture->header;
    uint8_t table[4 * SONDE_CAPTURE_MAX_COUNTERS];
    size_t entries = min64(header->parameters.counters, excess(capture->size, offset) / 4);
    if (!sondelib_read(capture, offset, table, 4 * entries))
        return;
    for (size_t i = 0; i < entries; i++) {
        uint32_t entry = load32(table + 4 * i), config = BITS(entry, SONDE_COUNTER_ENTRY_CONFIG);
        // Only the settings count, so that an entry fails if its halves have changed places.
        uint32_t settings =
            entry & (SONDE_COUNTER_ENTRY_CONFIG_MASK | SONDE_COUNTER_ENTRY_CHANGED_MASK);
        if (entry == (settings | ~settings << SONDE_COUNTER_ENTRY_CHECK_LSB)) {
            header->counter[i] = (struct sonde_capture_counter){
                .known = true,
                .line = (uint8_t)BITS(config, SONDE_COUNTER_CONFIG_LINE),
                .mode = (uint8_t)BITS(config, SONDE_COUNTER_CONFIG_MODE)};
            header->reconfigured[i] = BITS(entry, SONDE_COUNTER_ENTRY_CHANGED);
        } else if (explain) {
            sondelib_finding(capture, SONDE_CAPTURE_BAD_COUNTER_TABLE, offset + 4 * i, 4);
        }
    }
}

static void read_fields(struct sonde_capture_header *header, const uint8_t *bytes) {
    header->chunked = FIELD(bytes, SONDE_HEADER_FORMAT, CHUNKED);
    header->recorder = FIELD(bytes, SONDE_HEADER_FORMAT, RECORDER);
    header->run_id = load32(bytes + SONDE_HEADER_RUN_ID);
    header->hardware_version = load32(bytes + SONDE_HEADER_HARDWARE_VERSION);
    header->rate_hz = load64(bytes + SONDE_HEADER_RATE);
    header->region_bytes = load64(bytes + SONDE_HEADER_REGION_BYTES);
    header->region_address = load64(bytes + SONDE_HEADER_REGION_ADDRESS);
    read_parameters(&header->parameters, bytes + SONDE_HEADER_PARAMETERS);
    header->ring_blocks = load32(bytes + SONDE_HEADER_RING_BLOCKS);
    header->ring_offset = load64(bytes + SONDE_HEADER_RING_OFFSET);
    header->first_block = load32(bytes + SONDE_HEADER_FIRST_BLOCK);
    for (size_t i = 0; i < header->areas; i++) {
        const uint8_t *area = bytes + SONDE_HEADER_BYTES + SONDE_AREA_BYTES * i;
        header->area[i] = (struct sonde_capture_area){
            load64(area + SONDE_AREA_OFFSET), load32(area + SONDE_AREA_SLOTS),
            load32(area + SONDE_AREA_STRIDE), load32(area + SONDE_AREA_KIND)};
    }
}

static void read_format_2_fields(struct sonde_capture *capture, const uint8_t *bytes) {
    capture->header.compressed = FIELD(bytes, SONDE_HEADER_FORMAT, COMPRESSED);
    capture->header.features = load32(bytes + SONDE_HEADER_FEATURES);
    capture->final_report_reserved = FIELD(bytes, SONDE_HEADER_FORMAT, FINAL_REPORT);
    capture->notes_bytes = load32(bytes + SONDE_HEADER_NOTES_BYTES);
    capture->notes_offset = load64(bytes + SONDE_HEADER_NOTES_OFFSET);
}

bool sondelib_read_header(struct sonde_capture *capture, struct sonde_decode_error *error) {
    struct sonde_capture_header *header = &capture->header;
    uint8_t bytes[MAX_HEADER_BYTES] = {0};
    size_t size = min64(capture->size - capture->header_offset, sizeof bytes);
    if (size == 0)
        return sondelib_fail(error, "not a Sonde capture: it is empty");
    if (!sondelib_read(capture, capture->header_offset, bytes, size))
        return false;
    if (memcmp(bytes, SIGNATURE, min64(size, SIGNATURE_BYTES)) != 0)
        return sondelib_fail(error, "not a Sonde capture: %s",
                             memcmp(bytes + 1, "SONDE", 5) == 0
                                 ? "it was copied as text, not binary"
                                 : "it lacks the signature; dump the region from its first byte, "
                                   "as binary or as a listing in hexadecimal");

    header->format_version = FIELD(bytes, SONDE_HEADER_FORMAT, VERSION);
    if (header->format_version > NEWEST_FORMAT)
        return sondelib_fail(error,
                             "the capture has format %u, which is newer than this "
                             "decoder's format %d",
                             header->format_version, NEWEST_FORMAT);
    header->areas = FIELD(bytes, SONDE_HEADER_COUNTS, AREAS);
    if (header->areas > SONDE_MAX_AREAS)
        return sondelib_fail(error, "the header is damaged: it claims %u areas", header->areas);
    size_t length = header_bytes(bytes);
    if (size < length)
        return sondelib_fail(error, "the file is truncated at offset %zu, inside the header", size);
    read_fields(header, bytes);
    if (is_format_2(capture))
        read_format_2_fields(capture, bytes);
    const char *field = impossible_field(header);
    if (field)
        return sondelib_fail(error, "the header is damaged: impossible %s", field);

    // Packets and records carry their own checksums, so a doubtful header cannot invent any.
    if (!checksum_holds(SONDE_HEADER_SEED, 0, bytes, length))
        sondelib_finding(capture, SONDE_CAPTURE_BAD_HEADER, capture->header_offset, length);
    capture->header_end = capture->header_offset + preamble_bytes(bytes);
    // A drain of format 2 has several tables, which are read among its chunks.
    if (!header->chunked || !is_format_2(capture))
        sondelib_read_counter_table(capture, capture->header_offset + length, true);
    return true;
}
