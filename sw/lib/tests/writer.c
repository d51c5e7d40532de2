#include "writer.h"

#include <stdlib.h>
#include <string.h>

uint8_t *bytes_extend(struct bytes *bytes, size_t count) {
    if (!bytes->data || bytes->size + count > bytes->capacity) {
        bytes->capacity = 2 * (bytes->size + count) + 64;
        uint8_t *grown = realloc(bytes->data, bytes->capacity);
        if (!grown)
            abort();
        bytes->data = grown;
    }
    bytes->size += count;
    return memset(bytes->data + bytes->size - count, 0, count);
}

void store(uint8_t *at, uint64_t value, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

void seal(uint8_t *at, size_t bytes, uint32_t seed) {
    for (; bytes > 4; bytes -= 4, at += 4) {
        for (unsigned i = 0; i < 4; i++)
            seed ^= (uint32_t)at[i] << 8 * i;
        seed ^= seed << 13;
        seed ^= seed >> 17;
        seed ^= seed << 5;
    }
    store(at, seed, 4);
}

uint32_t draw(uint64_t *state, uint32_t count) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * count >> 32);
}

static void put_sync(struct writer *w, size_t skip) {
    uint64_t block = w->first_block + w->stream.size / 4096;
    uint8_t *sync = bytes_extend(&w->stream, 16);
    store(sync, block, 4);
    store(sync + 4, w->packed, 6);
    store(sync + 10, 0x5000 | skip, 2);
    seal(sync, 16, w->run_id);
}

// Returns where it starts.
static uint64_t put_packet(struct writer *w, const uint32_t *word, size_t words, unsigned events) {
    uint8_t packet[2048 + 16];
    size_t bytes = (4 * words + 4 + w->beat - 1) / w->beat * w->beat;
    if (w->stream.size % 4096 == 0)
        put_sync(w, 0);
    uint64_t start = w->stream.size;
    memset(packet, 0, bytes);
    for (size_t i = 0; i < words; i++)
        store(packet + 4 * i, word[i], 4);
    seal(packet, bytes,
         w->run_id ^ (uint32_t)(w->first_block + start / 4096) ^ (uint32_t)(start % 4096 << 20));
    w->packed += events;
    size_t first = bytes < 4096 - start % 4096 ? bytes : 4096 - start % 4096;
    memcpy(bytes_extend(&w->stream, first), packet, first);
    if (first < bytes) {
        put_sync(w, bytes - first);
        memcpy(bytes_extend(&w->stream, bytes - first), packet + first, bytes - first);
    }
    return start;
}

static void unload(struct writer *w, struct buffer *b, enum sonde_capture_reason reason) {
    if (!b->words)
        return;
    b->word[0] = 0xA0000000 | b->category << 16 | reason << 12 | b->words;
    uint64_t start = put_packet(w, b->word, b->words, b->events);
    for (unsigned i = 0; i < b->events && !w->forgetful; i++) {
        written(w)[b->event[i]].start = start;
        written(w)[b->event[i]].end = w->stream.size;
    }
    b->words = b->events = 0;
}

// Buffer 0 is never evicted, so that it can stay open for a whole run.
static struct buffer *buffer_for(struct writer *w, unsigned category) {
    struct buffer *spare = NULL;
    for (struct buffer *b = w->pool; b < w->pool + w->buffers; b++) {
        if (b->words && b->category == category)
            return b;
        if (!b->words && !spare)
            spare = b;
    }
    if (!spare) {
        w->victim = w->victim + 1 < w->buffers ? w->victim + 1 : 1;
        spare = &w->pool[w->victim];
        unload(w, spare, SONDE_CAPTURE_EVICTED);
    }
    spare->category = category;
    return spare;
}

void writer_event(struct writer *w, const struct sonde_decode_event *e) {
    struct buffer *b = buffer_for(w, (unsigned)e->event_class << 8 | e->channel);
    if (!b->words || b->last_time >> 16 != e->time >> 16) {
        b->words += !b->words;
        b->word[b->words++] = 0xF0000000 | (e->time >> 16 & 0xFFFFFF);
        b->word[b->words++] = (uint32_t)(e->time >> 40);
    }
    b->word[b->words++] =
        (uint32_t)e->words << 28 | e->source << 24 | e->id << 16 | (e->time & 0xFFFF);
    for (unsigned i = 0; i < e->words; i++)
        b->word[b->words++] = e->payload[i];
    w->time = b->last_time = e->time;
    w->totals[e->source].offered++;
    b->event[b->events++] = w->events++;
    if (!w->forgetful)
        memcpy(bytes_extend(&w->list, sizeof(struct written_event)), e, sizeof *e);
    if (b->words + 2 + 9 + 1 > w->buffer_bytes / 4)
        unload(w, b, SONDE_CAPTURE_FULL);
}

void writer_drop(struct writer *w, unsigned source, uint64_t events) {
    w->totals[source].offered += events;
    w->totals[source].dropped += events;
    w->first_drop = w->time;
}

void writer_report(struct writer *w, uint32_t causes) {
    enum { WORDS = 7 + 8 * SONDE_CAPTURE_MAX_SOURCES };
    if (causes & 0xFF & ~(uint32_t)(SONDE_CAPTURE_CAUSE_DROP | SONDE_CAPTURE_CAUSE_TRIGGER))
        for (unsigned i = w->buffers; i--;)
            unload(w, &w->pool[i], SONDE_CAPTURE_FLUSHED);
    w->time++;
    uint32_t word[WORDS] = {0xA0007000 | WORDS,
                            causes & SONDE_CAPTURE_CAUSE_DROP ? (uint32_t)w->first_drop : 0,
                            (uint32_t)w->time, (uint32_t)(w->time >> 32)};
    for (unsigned s = 0; s < SONDE_CAPTURE_MAX_SOURCES; s++) {
        word[4 + 8 * s] = (uint32_t)w->totals[s].offered;
        word[6 + 8 * s] = (uint32_t)w->totals[s].dropped;
        word[8 + 8 * s] = (uint32_t)w->totals[s].filtered;
        word[10 + 8 * s] = (uint32_t)w->totals[s].out_of_range;
    }
    word[WORDS - 3] = causes >> 8 ? (uint32_t)w->time - 1 : 0;
    word[WORDS - 1] = causes;
    put_packet(w, word, WORDS, 0);
}

void writer_record(struct writer *w, const struct sonde_decode_record *r) {
    uint8_t *slot = bytes_extend(&w->area[r->sample], SLOT_BYTES);
    size_t bytes = 32 + 16 * (((size_t)r->count + 1) / 2);
    store(slot, 0xC5 | r->cleared << 8 | r->loaded << 9 | r->sample << 10 | r->fifo << 12, 2);
    store(slot + 2, r->tag, 2);
    store(slot + 4, r->first | r->count << 16, 4);
    store(slot + 8, r->time, 8);
    for (size_t i = 0; i < r->count; i++)
        store(slot + 16 + 8 * i, r->values[i], 8);
    store(slot + bytes - 16, r->sequence | (uint64_t)r->missed << 32, 8);
    seal(slot, bytes, w->run_id);
}

void writer_free(struct writer *w) {
    free(w->stream.data);
    free(w->list.data);
    free(w->area[0].data);
    free(w->area[1].data);
}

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
    store(at + 8, 1 | chunked << 16 | (uint64_t)LENGTH << 32, 8);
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
    store(at + 32, end, 8);
    seal(at, LENGTH, 0x534F4E44);
    for (size_t c = 0; c < WRITER_COUNTERS; c++)
        store(at + LENGTH + 4 * c, 0xFFEE0011, 4);
    return LENGTH + 4 * WRITER_COUNTERS;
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
        if (w->area[i].size)
            memcpy(bytes_extend(image, w->area[i].size), w->area[i].data, w->area[i].size);
}

void writer_chunks(const struct writer *w, struct bytes *image, uint64_t seed, unsigned most) {
    const struct bytes *from[3] = {&w->area[0], &w->area[1], &w->stream};
    size_t done[3] = {0};
    image->size = 0;
    uint8_t *header = bytes_extend(image, 256);
    image->size = writer_header(w, header, true, RING_OFFSET, 4, 0);
    while (done[0] + done[1] + done[2] < from[0]->size + from[1]->size + from[2]->size) {
        unsigned part = draw(&seed, 3), unit = part == 2 ? w->beat : SLOT_BYTES;
        size_t bytes = (size_t)unit * (1 + draw(&seed, most / unit));
        bytes = bytes < from[part]->size - done[part] ? bytes : from[part]->size - done[part];
        if (!bytes)
            continue;
        uint8_t *chunk = bytes_extend(image, 24 + bytes);
        store(chunk, 0x4B4E4843, 4);
        store(chunk + 4, part == 2 ? 1 : 2 | part << 16, 4);
        store(chunk + 8, part == 2 ? (4096 * w->first_block + done[2]) % (UINT64_C(1) << 44) : 0,
              8);
        store(chunk + 16, bytes, 4);
        seal(chunk, 24, w->run_id);
        memcpy(chunk + 24, from[part]->data + done[part], bytes);
        done[part] += bytes;
    }
}

void writer_traffic(struct writer *w, struct traffic *t, size_t events) {
    static const uint32_t framing[] = {0xA0001004, 0xF0000000, 0x50000000, 0x4B4E4843, 0};
    struct sonde_decode_event e = {.time = w->time + 1};
    for (size_t i = 0; i < events; i++) {
        unsigned source = draw(&t->seed, 16), category = draw(&t->seed, t->categories);
        // A timebase that stands still lets the sources of one time come in any order.
        if ((source <= e.source && !w->external_time) || draw(&t->seed, 2))
            e.time += 1 + draw(&t->seed, 20);
        if (t->long_gaps && draw(&t->seed, 500) == 0)
            e.time += UINT64_C(1) << draw(&t->seed, 45);
        e.source = (uint8_t)source;
        e.channel = (uint8_t)(category / 16);
        e.event_class = category % 16;
        e.id = (uint8_t)draw(&t->seed, 256);
        e.words = (uint8_t)draw(&t->seed, t->most_words + 1);
        for (unsigned k = 0; k < e.words; k++)
            e.payload[k] =
                draw(&t->seed, 2) ? framing[draw(&t->seed, 5)] : draw(&t->seed, UINT32_MAX);
        writer_event(w, &e);
    }
}
