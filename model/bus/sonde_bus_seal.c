// sonde_bus_seal: the running checksum of docs/format.md, for every transfer of both clients.
#include "sonde_model_bus.h"

static uint32_t checksum(uint32_t sum, const uint32_t *words, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        sum ^= words[i];
        sum ^= sum << 13;
        sum ^= sum >> 17;
        sum ^= sum << 5;
    }
    return sum;
}

void sonde_bus_seal_beat(const struct sonde_bus_seal *seal, uint32_t *beat) {
    unsigned top = seal->beat_words - 1;
    beat[top] = checksum(seal->sum_q, beat, top);
}

void sonde_bus_seal_step(struct sonde_bus_seal *seal, uint32_t run_id, const uint32_t *leaving,
                         const struct sonde_write_request *next, bool next_record) {
    const struct sonde_bus_seal q = *seal;

    // A transfer may be interrupted, and then goes on from the sum that was kept for it.
    if (q.in_packet) {
        seal->packet_sum_q = q.sum_q;
    }
    if (q.in_record_q) {
        seal->record_sum_q = q.sum_q;
    }
    if (next != NULL && next->write_first) {
        seal->sum_q = run_id ^ (next->write_packet ? next->write_place : 0);
    } else if (next != NULL && next->write_packet && !q.in_packet) {
        seal->sum_q = q.packet_sum_q;
    } else if (next != NULL && next_record && !q.in_record_q) {
        seal->sum_q = q.record_sum_q;
    } else if (leaving != NULL) {
        seal->sum_q = checksum(q.sum_q, leaving, q.beat_words);
    }
    if (next != NULL) {
        seal->in_packet = next->write_packet;
        seal->in_record_q = next_record;
    }
}
