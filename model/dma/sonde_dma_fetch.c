// sonde_dma_fetch: fetches one injection packet at a time, checks it, and holds it for the engine.
#include "sonde_model_dma_parts.h"

enum { LEAST_PERIOD = 2, PAGE_BYTES = 4096, ADDRESS_CHECK_CYCLES = 2 };

static struct sonde_dma_packet unpack(const uint32_t *word, uint32_t number) {
    uint32_t command = word[SONDE_INJECTION_COMMAND_WORD];
    uint32_t range = word[SONDE_INJECTION_RANGE_WORD];
    return (struct sonde_dma_packet){
        .job = {.addr = (uint64_t)word[SONDE_INJECTION_ADDRESS_HI_WORD] << 32 |
                        word[SONDE_INJECTION_ADDRESS_LO_WORD],
                .number = number,
                .tag = SONDE_FIELD_OF(command, SONDE_INJECTION_COMMAND_TAG),
                .first = SONDE_FIELD_OF(range, SONDE_INJECTION_RANGE_FIRST),
                .count = SONDE_FIELD_OF(range, SONDE_INJECTION_RANGE_COUNT),
                .clear = command & SONDE_INJECTION_COMMAND_CLEAR_MASK},
        .period = word[SONDE_INJECTION_PERIOD_WORD],
        .records = word[SONDE_INJECTION_RECORDS_WORD],
        .slots = word[SONDE_INJECTION_SLOTS_WORD],
        .operation = SONDE_FIELD_OF(command, SONDE_INJECTION_COMMAND_OPERATION),
        .irq = command & SONDE_INJECTION_COMMAND_IRQ_MASK,
        .overwrite = command & SONDE_INJECTION_COMMAND_OVERWRITE_MASK,
        .reserved_bits = command & SONDE_INJECTION_COMMAND_RESERVED_MASK,
    };
}

static bool is_in_window(const struct sonde_dma_packet *packet, uint64_t base,
                         const struct sonde_dma_window *window) {
    unsigned count = packet->job.count;
    uint64_t words = packet->operation == SONDE_OPERATION_LOAD ? sonde_dma_value_words(count)
                                                               : sonde_dma_record_words(count);
    uint64_t bytes = 4 * words * (packet->operation == SONDE_OPERATION_SAMPLE ? packet->slots : 1);
    uint64_t first = packet->job.addr - base;
    uint64_t last = first + bytes - 1;
    return window->enabled && first <= last && first / PAGE_BYTES >= window->first_page &&
           last / PAGE_BYTES <= window->last_page;
}

uint8_t sonde_dma_fetch_code(const struct sonde_model_dma *dma) {
    const struct sonde_dma_fetch *fetch = &dma->fetch;
    const struct sonde_dma_packet *packet = &fetch->packet;
    const struct sonde_dma_job *job = &packet->job;
    bool is_sample = packet->operation == SONDE_OPERATION_SAMPLE;
    bool is_known = packet->operation == SONDE_OPERATION_COPY ||
                    (packet->operation == SONDE_OPERATION_LOAD && dma->has_loads) || is_sample;
    bool bad_range = job->count == 0 || (unsigned)job->first + job->count > dma->counters;
    bool bad_ring = packet->slots == 0 || packet->slots > UINT16_MAX;

    return fetch->failed                                ? SONDE_COMPLETION_FETCH_ERROR
           : !is_known || packet->reserved_bits         ? SONDE_COMPLETION_BAD_OPERATION
           : bad_range                                  ? SONDE_COMPLETION_BAD_RANGE
           : job->addr % SONDE_UNIT_BYTES != 0          ? SONDE_COMPLETION_BAD_ALIGNMENT
           : is_sample && packet->period < LEAST_PERIOD ? SONDE_COMPLETION_BAD_PERIOD
           : is_sample && bad_ring                      ? SONDE_COMPLETION_BAD_RING
           : is_sample && fetch->sampler_busy           ? SONDE_COMPLETION_BUSY
           : !is_in_window(packet, dma->window_base, &fetch->window[1])
               ? SONDE_COMPLETION_BAD_ADDRESS
               : SONDE_COMPLETION_OK;
}

// How long the RTL's checks take after the last beat. It finds the size of a ring in a cycle for
// each unit of a record, and decides on that from only the low bits of the operation and the count.
static unsigned check_cycles(const struct sonde_model_dma *dma) {
    const struct sonde_dma_fetch *fetch = &dma->fetch;
    if (fetch->failed || fetch->packet.operation % 4 != SONDE_OPERATION_SAMPLE) {
        // A narrower bus has done the address check while the later beats arrived.
        return 1 + (dma->beat_words == SONDE_PIN_BEAT_WORDS ? ADDRESS_CHECK_CYCLES : 0);
    }
    unsigned units = sonde_dma_record_words(fetch->packet.job.count) / SONDE_DMA_UNIT_WORDS;
    return (units - 1) % dma->counters + 1 + 1 + ADDRESS_CHECK_CYCLES;
}

static void receive(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in) {
    struct sonde_dma_fetch *fetch = &dma->fetch;
    if (fetch->words == 0) {
        fetch->sampler_busy = dma->sampler[fetch->fifo].sampling;
    }
    if (!in->beat_valid) {
        return;
    }
    for (unsigned i = 0; i < dma->beat_words && fetch->words < SONDE_INJECTION_WORDS; i++) {
        fetch->word[fetch->words++] = in->beat_data[i];
    }
    if (in->beat_last) {
        fetch->packet = unpack(fetch->word, fetch->number);
        fetch->failed = in->beat_error;
        fetch->check_cycles = check_cycles(dma);
        fetch->state = SONDE_FETCH_CHECK;
    }
}

void sonde_dma_fetch_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    struct sonde_dma_fetch *fetch = &dma->fetch;
    bool is_free = fetch->state == SONDE_FETCH_IDLE || now->packet_taken;
    bool granted = fetch->arbiter.grant != SONDE_NOBODY;

    switch (fetch->state) {
    case SONDE_FETCH_REQUEST:
        if (now->fetch_ready) {
            fetch->number = dma->fifo[fetch->fifo].fetched;
            fetch->words = 0;
            fetch->state = SONDE_FETCH_RECEIVE;
        }
        break;
    case SONDE_FETCH_RECEIVE:
        receive(dma, in);
        break;
    case SONDE_FETCH_CHECK:
        if (--fetch->check_cycles == 0) {
            fetch->state = SONDE_FETCH_READY;
        }
        break;
    case SONDE_FETCH_IDLE:
    case SONDE_FETCH_READY:
        if (is_free) {
            fetch->state = granted ? SONDE_FETCH_REQUEST : SONDE_FETCH_IDLE;
            fetch->fifo = fetch->arbiter.grant;
        }
        break;
    }
    fetch->window[1] = fetch->window[0];
    fetch->window[0] =
        (struct sonde_dma_window){in->window_enable, in->window_first, in->window_last};
    sonde_model_arbiter_step(&fetch->arbiter, false, now->pending, is_free && granted);
}
