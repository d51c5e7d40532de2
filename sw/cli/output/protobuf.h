// Encodes small protocol buffer messages.
#ifndef SONDE_PROTOBUF_H
#define SONDE_PROTOBUF_H

#include <assert.h>
#include <stdint.h>
#include <string.h>

// The limits on names keep every message far below this size.
struct message {
    size_t size;
    uint8_t bytes[4096];
};

static inline void message_varint(struct message *m, uint64_t value) {
    assert(m->size + 10 <= sizeof m->bytes);
    for (; value >= 0x80; value >>= 7)
        m->bytes[m->size++] = (uint8_t)(value | 0x80);
    m->bytes[m->size++] = (uint8_t)value;
}

static inline void message_number(struct message *m, unsigned field, uint64_t value) {
    message_varint(m, field << 3);
    message_varint(m, value);
}

static inline void message_double(struct message *m, unsigned field, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    message_varint(m, field << 3 | 1);
    assert(m->size + 8 <= sizeof m->bytes);
    for (unsigned i = 0; i < 8; i++)
        m->bytes[m->size++] = (uint8_t)(bits >> 8 * i);
}

static inline void message_bytes(struct message *m, unsigned field, const void *bytes,
                                 size_t size) {
    message_varint(m, field << 3 | 2);
    message_varint(m, size);
    assert(m->size + size <= sizeof m->bytes);
    memcpy(m->bytes + m->size, bytes, size);
    m->size += size;
}

static inline void message_text(struct message *m, unsigned field, const char *text) {
    message_bytes(m, field, text, strlen(text));
}

// Moves `inner` into `m`, and leaves it empty.
static inline void message_nest(struct message *m, unsigned field, struct message *inner) {
    message_bytes(m, field, inner->bytes, inner->size);
    inner->size = 0;
}

#endif
