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

void seal(uint8_t *at, size_t bytes, uint32_t seed, uint32_t with) {
    for (; bytes > 4; bytes -= 4, at += 4) {
        for (unsigned i = 0; i < 4; i++)
            seed ^= (uint32_t)at[i] << 8 * i;
        seed ^= seed << 13;
        seed ^= seed >> 17;
        seed ^= seed << 5;
    }
    store(at, seed ^ with, 4);
}

uint32_t draw(uint64_t *state, uint32_t count) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * count >> 32);
}

static void seal_for_run(const struct writer *w, uint8_t *at, size_t bytes) {
    seal(at, bytes, w->run_id, w->format_2 ? w->run_id : 0);
}

static uint32_t place(const struct writer *w, uint64_t position) {
    return (uint32_t)(w->first_block + position / 4096) ^ (uint32_t)(position % 4096 << 20);
}

static void put_sync(struct writer *w, size_t skip) {
    uint64_t block = w->first_block + w->stream.size / 4096;
    uint8_t *sync = bytes_extend(&w->stream, 16);
    store(sync, block, 4);
    store(sync + 4, w->packed, 6);
    store(sync + 10, 0x5000 | skip, 2);
    seal_for_run(w, sync, 16);
}

uint64_t writer_packet(struct writer *w, const uint32_t *word, size_t words, unsigned events) {
    uint8_t packet[2304 + 16];
    size_t bytes = (4 * words + 4 + w->beat - 1) / w->beat * w->beat;
    if (w->stream.size % 4096 == 0)
        put_sync(w, 0);
    uint64_t start = w->stream.size;
    memset(packet, 0, bytes);
    for (size_t i = 0; i < words; i++)
        store(packet + 4 * i, word[i], 4);
    w->packed += events;
    size_t first = bytes < 4096 - start % 4096 ? bytes : 4096 - start % 4096;
    if (w->format_2)
        seal(packet, bytes, w->run_id,
             w->run_id ^ place(w, start + bytes - 4 + (first < bytes ? 16 : 0)));
    else
        seal(packet, bytes, w->run_id ^ place(w, start), 0);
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
    uint64_t start;
    if (w->compress) {
        uint32_t coded[576] = {0};
        start = writer_packet(w, coded, compress_packet(b->word, b->words, coded), b->events);
    } else {
        start = writer_packet(w, b->word, b->words, b->events);
    }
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

enum { REPORT_WORDS = 7 + 8 * SONDE_CAPTURE_MAX_SOURCES };

// `word` is zero.
static void fill_report(struct writer *w, uint32_t causes, uint32_t *word) {
    w->time++;
    word[0] = 0xA0007000 | REPORT_WORDS;
    word[1] = causes & SONDE_CAPTURE_CAUSE_DROP ? (uint32_t)w->first_drop : 0;
    word[2] = (uint32_t)w->time;
    word[3] = (uint32_t)(w->time >> 32);
    for (unsigned s = 0; s < SONDE_CAPTURE_MAX_SOURCES; s++) {
        word[4 + 8 * s] = (uint32_t)w->totals[s].offered;
        word[6 + 8 * s] = (uint32_t)w->totals[s].dropped;
        word[8 + 8 * s] = (uint32_t)w->totals[s].filtered;
        word[10 + 8 * s] = (uint32_t)w->totals[s].out_of_range;
    }
    word[REPORT_WORDS - 3] = causes >> 8 ? (uint32_t)w->time - 1 : 0;
    word[REPORT_WORDS - 1] = causes;
}

void writer_report(struct writer *w, uint32_t causes) {
    if (causes & 0xFF & ~(uint32_t)(SONDE_CAPTURE_CAUSE_DROP | SONDE_CAPTURE_CAUSE_TRIGGER))
        for (unsigned i = w->buffers; i--;)
            unload(w, &w->pool[i], SONDE_CAPTURE_FLUSHED);
    uint32_t word[REPORT_WORDS] = {0};
    fill_report(w, causes, word);
    writer_packet(w, word, REPORT_WORDS, 0);
}

void writer_final_report(struct writer *w) {
    uint32_t word[REPORT_WORDS + 1] = {0};
    fill_report(w, SONDE_CAPTURE_CAUSE_STOP, word);
    w->final_report.size = 0;
    uint8_t *at = bytes_extend(&w->final_report, sizeof word);
    for (size_t i = 0; i < REPORT_WORDS; i++)
        store(at + 4 * i, word[i], 4);
    seal_for_run(w, at, sizeof word);
}

void writer_note(struct writer *w, unsigned kind, unsigned index, const void *data, size_t bytes) {
    size_t size = 12 + (bytes + 3) / 4 * 4;
    uint8_t *note = bytes_extend(&w->notes, size);
    store(note, 0x4E000000 | kind << 16 | index, 4);
    store(note + 4, bytes, 4);
    memcpy(note + 8, data, bytes);
    seal(note, size, w->run_id, 0);
}

static void put_changes(uint8_t *slot, uint8_t *tail, const struct sonde_decode_record *r) {
    slot[1] |= (uint8_t)(r->reconfigured << 3 | r->replaced << 7);
    slot[5] |= (uint8_t)(r->group << 2 | r->all_groups << 7);
    slot[7] |= (uint8_t)(r->era << 3);
    slot[15] = (uint8_t)r->order;
    tail[7] = (uint8_t)(r->order >> 8);
    store(tail + 8, r->changed, 4);
    if (!r->sample) {
        store(tail + 2, r->source >> 16, 2);
        store(tail + 4, (r->source & 0xFFF0) | r->discarded << 1 | r->resumed, 2);
    }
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
    if (w->format_2)
        put_changes(slot, slot + bytes - 16, r);
    seal_for_run(w, slot, bytes);
}

void writer_free(struct writer *w) {
    free(w->stream.data);
    free(w->list.data);
    free(w->notes.data);
    free(w->final_report.data);
    free(w->area[0].data);
    free(w->area[1].data);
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
