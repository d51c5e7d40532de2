// sonde_bus_seal: the checksum of docs/format.md, for every transfer of both clients.
#include "sonde_model_bus.h"

static uint32_t checksum(uint32_t sum, const uint32_t *words, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        sum ^= words[i];
        sum ^= sum << SONDE_CHECKSUM_SHIFT_1;
        sum ^= sum >> SONDE_CHECKSUM_SHIFT_2;
        sum ^= sum << SONDE_CHECKSUM_SHIFT_3;
    }
    return sum;
}

// The place of one of the beat's words. Only a trace packet has one.
static uint32_t place(const struct sonde_write_request *beat, unsigned word) {
    return beat->write_packet ? beat->write_place ^ 4 * word << SONDE_PLACE_OFFSET_LSB : 0;
}

void sonde_bus_seal_beat(struct sonde_bus_seal *seal, const struct sonde_bus_settings *settings,
                         int client, const struct sonde_write_request *beat, uint32_t *sealed) {
    uint32_t *sum = client == SONDE_CLIENT_DMA ? &seal->record_sum
                    : beat->write_packet       ? &seal->packet_sum
                                               : &seal->sync_sum;
    unsigned top = seal->beat_words - 1;

    memcpy(sealed, beat->write_data, seal->beat_words * sizeof *sealed);
    if (beat->write_first) {
        *sum = settings->format_2 ? settings->run_id : settings->run_id ^ place(beat, 0);
    }
    if (beat->write_more != 0) {
        *sum = checksum(*sum, sealed, seal->beat_words);
    } else {
        uint32_t final_seal = settings->format_2 ? settings->run_id ^ place(beat, top) : 0;
        sealed[top] = checksum(*sum, sealed, top) ^ final_seal;
    }
}
