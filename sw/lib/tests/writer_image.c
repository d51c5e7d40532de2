// Lays out what a writer holds as a dump, or as chunks.
#include "writer.h"

#include <string.h>

size_t writer_header(const struct writer *w, uint8_t *at, bool chunked, uint64_t ring_offset,
                     uint32_t blocks, uint32_t first_index) {
    enum { LENGTH = 132 + 2 * 24 };
    const unsigned parameters[17] = {WRITER_COUNTERS,
                                     4,
                                     4,
                                     2,
                                     16,
                                     256,
                                     16,
                                     8,
                                     16,
                                     w->buffers,
                                     w->buffer_bytes,
                                     8 * w->beat,
                                     64,
                                     1,
                                     256,
                                     4,
                                     w->external_time};
    static const uint8_t magic[] = {0x89, 'S', 'O', 'N', 'D', 'E', '\r', '\n'};
    memset(at, 0, LENGTH);
    memcpy(at, magic, sizeof magic);
    store(at + 8, 1 + w->format_2, 2);
    store(at + 10, chunked | w->compress << 2 | (w->final_report.size != 0) << 3, 2);
    store(at + 12, LENGTH, 4);
    store(at + 40, REGION_ADDRESS, 8);
    store(at + 16, w->run_id | UINT64_C(0x10000) << 32, 8);
    store(at + 24, 100000000, 8);
    for (size_t i = 0; i < 17; i++)
        store(at + 48 + 2 * i, parameters[i], 2);
    store(at + 82, 2 | (uint64_t)blocks << 16, 6);
    store(at + 88, ring_offset, 8);
    store(at + 96, first_index, 4);
    uint64_t end = ring_offset + 4096 * (uint64_t)blocks;
    for (size_t i = 0; i < 2; end += w->area[i++].size) {
        store(at + 128 + 24 * i, end, 8);
        store(at + 136 + 24 * i, w->area[i].size / SLOT_BYTES | (uint64_t)SLOT_BYTES << 32, 8);
        store(at + 144 + 24 * i, i + 1, 4);
    }
    store(at + 100, w->notes.size, 4);
    store(at + 104, w->notes.size ? end : 0, 8);
    store(at + 32, end + w->notes.size, 8);
    seal(at, LENGTH, 0x534F4E44, 0);
    for (size_t c = 0; c < WRITER_COUNTERS; c++)
        store(at + LENGTH + 4 * c, 0xFFEE0011, 4);
    return LENGTH + 4 * WRITER_COUNTERS;
}

static void append(struct bytes *image, const uint8_t *data, size_t bytes) {
    if (bytes)
        memcpy(bytes_extend(image, bytes), data, bytes);
}

void writer_dump(const struct writer *w, struct bytes *image, uint32_t blocks,
                 uint32_t first_index) {
    blocks = blocks ? blocks : (uint32_t)(w->stream.size / 4096 + 2);
    size_t end = RING_OFFSET + 4096 * (size_t)blocks;
    bytes_extend(image, end > image->size ? end - image->size : 0);
    image->size = end;
    writer_header(w, image->data, false, RING_OFFSET, blocks, first_index);
    for (size_t at = 0; at < w->stream.size; at += 4096)
        memcpy(image->data + RING_OFFSET + (first_index + at / 4096) % blocks * 4096,
               w->stream.data + at, w->stream.size - at < 4096 ? w->stream.size - at : 4096);
    for (size_t i = 0; i < 2; i++)
        append(image, w->area[i].data, w->area[i].size);
    append(image, w->notes.data, w->notes.size);
    if (w->final_report.size)
        memcpy(image->data + RING_OFFSET - w->final_report.size, w->final_report.data,
               w->final_report.size);
}

static void put_chunk(const struct writer *w, struct bytes *image, uint32_t kind_and_area,
                      uint64_t position, const uint8_t *data, size_t bytes) {
    uint8_t *chunk = bytes_extend(image, 24);
    store(chunk, 0x4B4E4843, 4);
    store(chunk + 4, kind_and_area, 4);
    store(chunk + 8, position, 8);
    store(chunk + 16, bytes, 4);
    seal(chunk, 24, w->run_id, 0);
    append(image, data, bytes);
}

enum { DRAINED_BLOCKS = 4 };

static void put_preamble(const struct writer *w, struct bytes *image) {
    uint8_t header[256];
    append(image, header, writer_header(w, header, true, RING_OFFSET, DRAINED_BLOCKS, 0));
    for (size_t at = 0, size; at < w->notes.size; at += size) {
        const uint8_t *note = w->notes.data + at;
        size = 12 + (((size_t)note[6] << 16 | note[5] << 8 | note[4]) + 3) / 4 * 4;
        put_chunk(w, image, 3, 0, note, size);
    }
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static void put_chunks(const struct writer *w, struct bytes *image, uint64_t seed, unsigned most,
                       bool as_drained) {
    enum { TRACE = 2 };
    const struct bytes *from[3] = {&w->area[0], &w->area[1], &w->stream};
    size_t done[3] = {0}, preamble_end = image->size;
    while (done[0] + done[1] + done[2] < from[0]->size + from[1]->size + from[2]->size) {
        if (as_drained && image->size - preamble_end >= 16384) {
            put_preamble(w, image);
            preamble_end = image->size;
        }
        unsigned part = draw(&seed, 3), unit = part == TRACE ? w->beat : SLOT_BYTES;
        size_t bytes = (size_t)unit * (1 + draw(&seed, most / unit));
        bytes = smaller(bytes, from[part]->size - done[part]);
        if (as_drained)
            bytes = smaller(bytes, 4096 - done[part] % 4096);
        uint64_t in_region = RING_OFFSET + 4096 * DRAINED_BLOCKS + (part ? from[0]->size : 0);
        uint64_t position = w->format_2 ? in_region + done[part] : 0;
        if (part == TRACE)
            position = (4096 * w->first_block + done[TRACE]) % (UINT64_C(1) << 44);
        if (bytes)
            put_chunk(w, image, part == TRACE ? 1 : 2 | part << 16, position,
                      from[part]->data + done[part], bytes);
        done[part] += bytes;
    }
    if (w->final_report.size)
        put_chunk(w, image, 4, 0, w->final_report.data, w->final_report.size);
}

void writer_chunks(const struct writer *w, struct bytes *image, uint64_t seed, unsigned most) {
    image->size = 0;
    put_preamble(w, image);
    put_chunks(w, image, seed, most, false);
}

void writer_drain(const struct writer *w, struct bytes *image, uint64_t seed, unsigned most) {
    image->size = 0;
    put_preamble(w, image);
    put_preamble(w, image);
    put_chunks(w, image, seed, most, true);
    put_preamble(w, image);
}
