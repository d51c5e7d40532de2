// The capture header and its counter table.
#include "capture_internal.h"

#include <string.h>

enum { FORMAT_VERSION = 1, FIXED_BYTES = 128, AREA_BYTES = 24, HEADER_SEED = 0x534F4E44 };

// Keeps every sum of an offset and a length far from overflow.
#define MAX_OFFSET (UINT64_C(1) << 62)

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
        if (area->offset > MAX_OFFSET || (uint64_t)area->slots * area->slot_bytes > MAX_OFFSET ||
            (area->slots && area->slot_bytes < 48))
            return "layout of an area";
    }
    return NULL;
}

static void read_counter_table(struct sonde_capture *capture, uint64_t offset) {
    for (unsigned i = 0; i < capture->header.parameters.counters; i++, offset += 4) {
        uint8_t entry[4];
        if (!sondelib_read(capture, offset, entry, sizeof entry))
            return;
        if ((load16(entry) ^ load16(entry + 2)) == 0xFFFF)
            capture->header.counter[i] = (struct sonde_capture_counter){
                .known = true, .line = entry[0] >> 4, .mode = entry[0] & 7};
        else
            sondelib_finding(capture, SONDE_CAPTURE_BAD_COUNTER_TABLE, offset, sizeof entry);
    }
}

static void read_fields(struct sonde_capture_header *header, const uint8_t *bytes) {
    header->chunked = bytes[10] & 1;
    header->recorder = bytes[10] & 2;
    header->run_id = load32(bytes + 16);
    header->hardware_version = load32(bytes + 20);
    header->rate_hz = load64(bytes + 24);
    header->region_bytes = load64(bytes + 32);
    header->region_address = load64(bytes + 40);
    read_parameters(&header->parameters, bytes + 48);
    header->ring_blocks = load32(bytes + 84);
    header->ring_offset = load64(bytes + 88);
    header->first_block = load32(bytes + 96);
    for (size_t i = 0; i < header->areas; i++) {
        const uint8_t *area = bytes + FIXED_BYTES + AREA_BYTES * i;
        header->area[i] = (struct sonde_capture_area){load64(area), load32(area + 8),
                                                      load32(area + 12), load32(area + 16)};
    }
}

bool sondelib_read_header(struct sonde_capture *capture, struct sonde_decode_error *error) {
    struct sonde_capture_header *header = &capture->header;
    uint8_t bytes[FIXED_BYTES + AREA_BYTES * SONDE_CAPTURE_MAX_AREAS + 4] = {0};
    size_t size = min64(capture->reader.size, sizeof bytes);
    if (size == 0)
        return sondelib_fail(error, "not a Sonde capture: it is empty");
    if (!sondelib_read(capture, 0, bytes, size))
        return false;
    if (memcmp(bytes, CAPTURE_MAGIC, min64(size, 8)) != 0)
        return sondelib_fail(
            error, "not a Sonde capture: %s",
            memcmp(bytes + 1, "SONDE", 5) == 0
                ? "it was copied as text, not binary"
                : "it lacks the signature; dump the region from its first byte, as raw binary");

    header->format_version = load16(bytes + 8);
    if (header->format_version > FORMAT_VERSION)
        return sondelib_fail(error,
                             "the capture has format %u, which is newer than this "
                             "decoder's format %d",
                             header->format_version, FORMAT_VERSION);
    header->areas = load16(bytes + 82);
    if (header->areas > SONDE_CAPTURE_MAX_AREAS)
        return sondelib_fail(error, "the header is damaged: it claims %u areas", header->areas);
    size_t length = FIXED_BYTES + AREA_BYTES * header->areas + 4;
    if (size < length)
        return sondelib_fail(error, "the file is truncated at offset %zu, inside the header", size);
    read_fields(header, bytes);
    const char *field = impossible_field(header);
    if (field)
        return sondelib_fail(error, "the header is damaged: impossible %s", field);

    // Packets and records carry their own checksums, so a doubtful header cannot invent any.
    if (!checksum_holds(HEADER_SEED, bytes, length))
        sondelib_finding(capture, SONDE_CAPTURE_BAD_HEADER, 0, length);
    read_counter_table(capture, length);
    capture->header_end = length + 4 * (uint64_t)header->parameters.counters;
    uint64_t expected = header->chunked ? capture->header_end : header->region_bytes;
    if (capture->reader.size < expected)
        sondelib_finding(capture, SONDE_CAPTURE_TRUNCATED, capture->reader.size,
                         expected - capture->reader.size);
    return true;
}
