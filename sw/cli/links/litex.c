// litex_server: it greets with text, and then takes Etherbone packets of one record each. Numbers
// are big-endian, and only a read is answered.
#include "connection.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_BATCH = 255,
    // The packet's header, and then the record's.
    SIZES = 3,
    BYTE_ENABLE = 9,
    WRITE_COUNT = 10,
    READ_COUNT = 11,
    HEAD_BYTES = 12,
    LARGEST_PACKET = HEAD_BYTES + 8 * (1 + LARGEST_BATCH),
    // The server writes before it reads on, so the timeout of a read has to cover these too.
    MOST_UNANSWERED_WORDS = 64
};

static const uint8_t magic_and_version[] = {0x4E, 0x6F, 0x10};

struct litex {
    struct connection connection;
    size_t address_bytes;
    uint64_t base; // the bus address that the server calls 0
    size_t unanswered_words;
};

static uint8_t *put_big_endian(uint8_t *at, uint64_t value, size_t bytes) {
    while (bytes--)
        *at++ = (uint8_t)(value >> 8 * bytes);
    return at;
}

static uint8_t *put_head(const struct litex *litex, uint8_t *packet, size_t writes, size_t reads) {
    memset(packet, 0, HEAD_BYTES);
    memcpy(packet, magic_and_version, sizeof magic_and_version);
    packet[SIZES] = (uint8_t)(litex->address_bytes << 4 | sizeof(uint32_t));
    packet[BYTE_ENABLE] = 0xF;
    packet[WRITE_COUNT] = (uint8_t)writes;
    packet[READ_COUNT] = (uint8_t)reads;
    return packet + HEAD_BYTES;
}

static bool is_in_reach(const struct litex *litex, uint64_t address, size_t count) {
    uint64_t last = address - litex->base + 4 * count - 1;
    return (address >= litex->base && (litex->address_bytes == 8 || last <= UINT32_MAX)) ||
           link_fail(litex->connection.link, "the bridge does not reach 0x%" PRIx64, address);
}

static bool receive_all(struct connection *connection, uint8_t *to, size_t count) {
    for (size_t got; count; to += got, count -= got)
        if (!(got = connection_receive(connection, to, count)))
            return false;
    return true;
}

// The answer has the form of a write.
static bool receive_words(struct litex *litex, uint32_t *words, size_t count) {
    uint8_t packet[LARGEST_PACKET], expected[HEAD_BYTES];
    put_head(litex, expected, count, 0);
    if (!receive_all(&litex->connection, packet, HEAD_BYTES))
        return false;
    if (memcmp(packet, expected, HEAD_BYTES) != 0)
        return connection_refuse(&litex->connection, "this is not the answer to a read", packet,
                                 HEAD_BYTES);
    if (!receive_all(&litex->connection, packet, litex->address_bytes + 4 * count) ||
        !connection_is_silent(&litex->connection))
        return false;
    const uint8_t *at = packet + litex->address_bytes;
    for (size_t i = 0; i < count; i++, at += 4)
        words[i] = (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
    return true;
}

static bool read_words(struct link *link, enum link_space space, uint64_t address, uint32_t *words,
                       size_t count) {
    struct litex *litex = link->state;
    (void)space;
    if (!is_in_reach(litex, address, count))
        return false;
    for (size_t done = 0, part; done < count; done += part) {
        part = connection_part(&litex->connection, count - done);
        uint8_t packet[LARGEST_PACKET];
        uint8_t *at = put_big_endian(put_head(litex, packet, 0, part), 0, litex->address_bytes);
        for (size_t i = done; i < done + part; i++)
            at = put_big_endian(at, address - litex->base + 4 * i, litex->address_bytes);
        connection_begin(&litex->connection);
        if (!connection_send(&litex->connection, packet, (size_t)(at - packet)) ||
            !receive_words(litex, words + done, part))
            return false;
        connection_pace(&litex->connection, part);
    }
    litex->unanswered_words = 0;
    return true;
}

static bool write_words(struct link *link, enum link_space space, uint64_t address,
                        const uint32_t *words, size_t count) {
    struct litex *litex = link->state;
    if (!is_in_reach(litex, address, count))
        return false;
    for (size_t done = 0, part; done < count; done += part) {
        part = count - done < MOST_UNANSWERED_WORDS ? count - done : MOST_UNANSWERED_WORDS;
        uint64_t first = address + 4 * done;
        uint8_t packet[LARGEST_PACKET], *at = put_head(litex, packet, part, 0);
        at = put_big_endian(at, first - litex->base, litex->address_bytes);
        for (size_t i = done; i < done + part; i++)
            at = put_big_endian(at, words[i], sizeof *words);
        connection_begin(&litex->connection);
        if (!connection_send(&litex->connection, packet, (size_t)(at - packet)))
            return false;
        litex->unanswered_words += part;
        if (space == LINK_MEMORY && litex->unanswered_words >= MOST_UNANSWERED_WORDS &&
            !read_words(link, space, first, &(uint32_t){0}, 1))
            return false;
    }
    return true;
}

// Such as "CommUART:localhost:1234", in one piece and with no mark at its end. Nothing is sent
// before it has come, since another server could take a packet for anything.
static bool take_greeting(struct litex *litex, const struct sonde_target *target) {
    struct connection *connection = &litex->connection;
    char greeting[320] = "";
    size_t length = connection_receive(connection, greeting, sizeof greeting - 1);
    if (!length)
        return false;
    if (strncmp(greeting, "Comm", strlen("Comm")) != 0 || !strchr(greeting, ':'))
        return connection_refuse(connection, "this is not litex_server's greeting", greeting,
                                 length);
    if (strncmp(greeting, "CommPCIe:", strlen("CommPCIe:")) != 0)
        return true;
    litex->base = target->csr_base.value;
    return target->csr_base.given ||
           link_fail(connection->link, "behind a PCIe bridge, the target file needs csr_base");
}

static void close_link(struct link *link) {
    struct litex *litex = link->state;
    connection_close(&litex->connection);
    free(litex);
}

bool litex_open(struct link *link, struct sonde_target *target) {
    static const struct link_calls calls = {
        .read = read_words, .write = write_words, .close = close_link};
    struct litex *litex = link->state = malloc(sizeof *litex);
    if (!litex)
        return link_fail(link, "out of memory");
    link->calls = &calls;
    *litex = (struct litex){
        .connection = {.link = link, .server = "litex_server", .largest_batch = LARGEST_BATCH},
        .address_bytes = target->address_bits.value == 64 ? 8 : 4};
    return connection_open(&litex->connection) && take_greeting(litex, target);
}
