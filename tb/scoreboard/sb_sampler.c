#include "sb_sampler.h"

enum { MISSED_LIMIT = (1 << 24) - 1, MAX_PACKETS = 1024 };

static const struct sb_packet *packet_at(const struct sb_sampler *sampler, uint64_t number) {
    return sb_queue_at(&sampler->packets, number);
}

void sb_sampler_offer(struct sb_sampler *sampler, const struct sb_packet *packet, bool may_stop) {
    if (sb_queue_size(&sampler->packets) == MAX_PACKETS) {
        // Software keeps trying while the oldest may be running, so the second oldest goes.
        const struct sb_packet *oldest = sb_queue_pop(&sampler->packets);
        *(struct sb_packet *)sb_queue_oldest(&sampler->packets) = *oldest;
    }
    *(struct sb_packet *)sb_queue_push(&sampler->packets) = *packet;
    sampler->surely_busy = !sampler->possibly_busy && !may_stop;
    sampler->possibly_busy = true;
    sampler->offered = packet->fetched;
}

void sb_sampler_ended(struct sb_sampler *sampler) {
    SB_REQUIRE(!sampler->surely_busy, "a sampler ended early, without being stopped");
    SB_REQUIRE(!sampler->started || sampler->answered == sampler->written,
               "a sampler ended before memory answered its last record");
    sampler->possibly_busy = sampler->started = false;
    sb_queue_clear(&sampler->packets);
}

static void write_tail(struct sb_sampler *sampler, const struct sb_access *access) {
    uint16_t step = (uint16_t)(access->data - sampler->tail);
    bool sensible = sampler->started && step <= sampler->written - sampler->tail;
    if (sensible) {
        sampler->tail += step;
    }
    if (!sensible || !sb_queue_empty(&sampler->packets)) {
        sampler->odd_tail = access->span.last;
    }
}

void sb_sampler_access(struct sb_sampler *sampler, uint32_t offset,
                       const struct sb_access *access) {
    if (access->write) {
        bool set = (access->data & 1) != 0;
        if ((offset == SONDE_FIFO_SAMPLE_STOP && set) || (offset == SONDE_FIFO_CONTROL && !set)) {
            sampler->surely_busy = false;
        } else if (offset == SONDE_FIFO_SAMPLE_TAIL) {
            write_tail(sampler, access);
        }
    } else if (offset == SONDE_FIFO_STATUS) {
        if (access->data == 0 && sampler->offered < access->span.first) {
            sb_sampler_ended(sampler);
        }
    } else if (offset == SONDE_FIFO_SAMPLE_HEAD && sampler->started &&
               sampler->written > sampler->answered + (sampler->answered == 0)) {
        SB_REQUIRE(access->data <= sampler->answered,
                   "SAMPLE_HEAD is %u, but memory has answered %u records", access->data,
                   sampler->answered);
    }
}

static uint64_t next_slot(const struct sb_sampler *sampler) {
    const struct sb_packet *packet = &sampler->packet;
    return packet->address +
           (uint64_t)(sampler->written % packet->slots) * 4 * sb_record_words(packet->count);
}

// The address alone must tell, as a burst of the trace may begin with any word.
bool sb_sampler_expects(const struct sb_sampler *sampler, uint64_t address) {
    uint64_t offset = address - sampler->packet.address;
    uint64_t bytes = 4 * (uint64_t)sb_record_words(sampler->packet.count);
    bool in_ring = offset % bytes == 0 && offset / bytes < sampler->most_slots;
    bool expected =
        sampler->started && (sampler->ambiguous ? in_ring : address == next_slot(sampler));
    for (uint64_t n = sampler->packets.head; n != sampler->packets.tail && !expected; n++) {
        expected = packet_at(sampler, n)->address == address;
    }
    return expected;
}

bool sb_sampler_may_clear(const struct sb_sampler *sampler) {
    uint32_t options = sampler->started ? sampler->packet.command : 0;
    for (uint64_t n = sampler->packets.head; n != sampler->packets.tail; n++) {
        options |= packet_at(sampler, n)->command;
    }
    return (options & SB_WITH_CLEAR) != 0;
}

static void start(struct sb_sampler *sampler, uint64_t address, const uint32_t *word) {
    const uint32_t compared = 0xFFFF0000U | SB_WITH_CLEAR;
    SB_REQUIRE(!sampler->started || sampler->answered == sampler->written,
               "a sampler was armed again before its records were answered");
    unsigned matches = 0;
    sampler->most_slots = 0;
    for (uint64_t n = sampler->packets.head; n != sampler->packets.tail; n++) {
        const struct sb_packet *packet = packet_at(sampler, n);
        if (packet->address != address || ((packet->command ^ word[0]) & compared) != 0 ||
            (packet->first | packet->count << 16) != word[1]) {
            continue;
        }
        sampler->most_slots = (uint32_t)sb_max(sampler->most_slots, packet->slots);
        if (matches++ == 0) {
            sampler->packet = *packet;
            sampler->packets.head = n + 1;
        }
    }
    SB_REQUIRE(matches != 0, "no sample packet asked for the first record at 0x%" PRIx64, address);
    sampler->started = true;
    sampler->ambiguous = matches > 1;
    sampler->written = sampler->answered = sampler->tail = 0;
    sampler->ticks = sampler->previous = 0;
    sampler->phase_low = (int64_t)sampler->packet.fetched;
    sampler->phase_high = INT64_MAX;
}

const struct sb_packet *sb_sampler_claim(struct sb_sampler *sampler, uint64_t address,
                                         const uint32_t *word, uint32_t sequence) {
    const struct sb_packet *packet = &sampler->packet;
    if (sequence == 0) {
        start(sampler, address, word);
    }
    SB_REQUIRE(sampler->started && sequence == sampler->written,
               "a sample has sequence number %u, not %u", sequence, sampler->written);
    if (!sampler->ambiguous) {
        SB_REQUIRE(address == next_slot(sampler), "sample %u is in the wrong slot", sequence);
        SB_REQUIRE(packet->records == 0 || sequence < packet->records,
                   "a sampler wrote more than its %u records", packet->records);
        SB_REQUIRE((packet->command & SB_WITH_OVERWRITE) != 0 ||
                       sampler->odd_tail >= packet->fetched ||
                       sequence - sampler->tail < packet->slots,
                   "sample %u overwrote a record that was not read", sequence);
    }
    if (++sampler->written == packet->records) {
        sampler->surely_busy = false;
    }
    return packet;
}

// Ticks lie on one grid. A record accounts for no tick after its snapshot, and for every tick
// before the previous snapshot. Those in between may be left to the next record.
void sb_sampler_check_ticks(struct sb_sampler *sampler, struct sb_span snapshot, uint32_t missed) {
    SB_REQUIRE(missed <= MISSED_LIMIT, "a record's missed ticks did not saturate");
    sampler->ambiguous |= missed == MISSED_LIMIT;
    if (sampler->ambiguous) {
        return;
    }
    sampler->ticks += 1 + (uint64_t)missed;
    int64_t period = sampler->packet.period;
    int64_t high = (int64_t)snapshot.last - (int64_t)sampler->ticks * period;
    int64_t low = (int64_t)sampler->previous - (int64_t)(sampler->ticks + 1) * period + 1;
    sampler->previous = snapshot.first;
    SB_REQUIRE(low <= sampler->phase_high && high >= sampler->phase_low,
               "sample %u, of cycle %" PRIu64 ", claims %u missed ticks of period %" PRId64
               ". That puts tick 0 at %" PRId64 " to %" PRId64 ", not %" PRId64 " to %" PRId64,
               sampler->written - 1, snapshot.first, missed, period, low, high, sampler->phase_low,
               sampler->phase_high);
    sampler->phase_low = low > sampler->phase_low ? low : sampler->phase_low;
    sampler->phase_high = high < sampler->phase_high ? high : sampler->phase_high;
}
