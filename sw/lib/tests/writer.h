// Writes captures from docs/format.md alone, sharing no code with the decoder or the model.
#ifndef SONDE_TEST_WRITER_H
#define SONDE_TEST_WRITER_H

#include "sonde_decode.h"

struct bytes {
    uint8_t *data;
    size_t size, capacity;
};

// Appends zeros, and returns them.
uint8_t *bytes_extend(struct bytes *bytes, size_t count);
void store(uint8_t *at, uint64_t value, unsigned count);
// Stores the checksum of all words but the last in the last, XORed with `with`.
void seal(uint8_t *at, size_t bytes, uint32_t seed, uint32_t with);

// A seeded generator. The result is below `count`.
uint32_t draw(uint64_t *state, uint32_t count);

struct written_event {
    struct sonde_decode_event event;
    uint64_t start, end; // its packet in `stream`
};

struct buffer {
    unsigned category, words, events; // free while `words` is 0
    uint64_t last_time;
    uint32_t word[512];
    size_t event[512];
};

enum { WRITER_COUNTERS = 4, SLOT_BYTES = 64, RING_OFFSET = 4096, REGION_ADDRESS = 0x40000000 };

// Set the first group, and leave the rest zero.
struct writer {
    uint32_t run_id;
    unsigned beat, buffers, buffer_bytes;
    bool external_time;
    bool forgetful;       // keeps no list of events
    uint64_t first_block; // the number of the first block of `stream`
    bool format_2, compress;

    struct bytes stream;
    struct bytes list; // of struct written_event, in the order offered
    size_t events;
    uint64_t packed, time, first_drop;
    struct sonde_capture_totals totals[SONDE_CAPTURE_MAX_SOURCES];
    struct buffer pool[32];
    unsigned victim;
    struct bytes area[2]; // copies and samples, in slots
    struct bytes notes, final_report;
};

static inline struct written_event *written(const struct writer *writer) {
    return (struct written_event *)(void *)writer->list.data;
}

void writer_event(struct writer *writer, const struct sonde_decode_event *event);
void writer_drop(struct writer *writer, unsigned source, uint64_t events);
// Any cause but DROP and TRIGGER unloads all buffers first.
void writer_report(struct writer *writer, uint32_t causes);
void writer_record(struct writer *writer, const struct sonde_decode_record *record);
// Format 2. The final report is that of a stop, whose buffers never reach the stream.
void writer_note(struct writer *writer, unsigned kind, unsigned index, const void *data,
                 size_t bytes);
void writer_final_report(struct writer *writer);
// Any words as a packet. Returns where it starts.
uint64_t writer_packet(struct writer *writer, const uint32_t *word, size_t words, unsigned events);
// Codes the packet in `word` into `coded`, which is zero, and returns the words of that.
size_t compress_packet(const uint32_t *word, size_t words, uint32_t *coded);
void writer_free(struct writer *writer);

// The region: the header, a ring of `blocks` at RING_OFFSET, and the areas. With 0, the ring holds
// the whole stream. What `image` holds stays where nothing is written over it.
void writer_dump(const struct writer *writer, struct bytes *image, uint32_t blocks,
                 uint32_t first_index);
// Returns the length of header and counter table. The ring lies at `ring_offset`, the areas behind.
size_t writer_header(const struct writer *writer, uint8_t *at, bool chunked, uint64_t ring_offset,
                     uint32_t blocks, uint32_t first_index);
// Chunks of random lengths up to `most` bytes, with the records among them.
void writer_chunks(const struct writer *writer, struct bytes *image, uint64_t seed, unsigned most);
// As the driver drains format 2: no chunk crosses a block, and the preamble comes again and again.
void writer_drain(const struct writer *writer, struct bytes *image, uint64_t seed, unsigned most);

// Random events in time order, with ties, long gaps and payloads that imitate the framing.
struct traffic {
    uint64_t seed;
    unsigned categories, most_words;
    bool long_gaps;
};
void writer_traffic(struct writer *writer, struct traffic *traffic, size_t events);

#endif
