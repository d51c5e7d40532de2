// Model of rtl/adapters/sonde_pc_sampler.v and sonde_sample_interval.v.
#include "sonde_adapters.h"
#include "sonde_events.h"
#include "sonde_pc_sampler_regs.h"

enum { OKAY = 0, SLVERR = 2, ALL_BYTES = 15, MAPPED_BYTES = 16 };
enum { SEED = 0x2D5A93 };

static uint32_t control_word(const struct sonde_pc_sampler *sampler) {
    return sampler->period << SONDE_PC_SAMPLER_CONTROL_PERIOD_LSB |
           sampler->event << SONDE_PC_SAMPLER_CONTROL_EVENT_LSB |
           (sampler->series ? SONDE_PC_SAMPLER_CONTROL_SERIES_MASK : 0) |
           (sampler->enabled ? SONDE_PC_SAMPLER_CONTROL_ENABLE_MASK : 0);
}

void sonde_pc_sampler_outputs(const struct sonde_pc_sampler *sampler,
                              struct sonde_pc_sampler_outputs *out) {
    *out = (struct sonde_pc_sampler_outputs){
        .s_axil_awready = sampler->takes_write,
        .s_axil_wready = sampler->takes_write,
        .s_axil_bvalid = sampler->bvalid,
        .s_axil_bresp = sampler->bresp,
        .s_axil_arready = !sampler->rvalid,
        .s_axil_rvalid = sampler->rvalid,
        .s_axil_rresp = sampler->rresp,
        .s_axil_rdata = sampler->rdata,
        .source = {.trace_valid = sampler->sample || sampler->settings_due || sampler->missed > 0,
                   .trace_channel = (uint8_t)sampler->channel,
                   .trace_class = (uint8_t)sampler->event_class,
                   .trace_length = 1},
    };
    if (sampler->sample) {
        out->source.trace_id =
            (uint8_t)(SONDE_SAMPLES_SAMPLE | sampler->event << SONDE_SAMPLE_ID_EVENT_LSB |
                      (sampler->series ? SONDE_SAMPLE_ID_SERIES_MASK : 0) |
                      (sampler->stalled ? SONDE_SAMPLE_ID_STALLED_MASK : 0));
        out->source.trace_payload[0] = sampler->pc;
    } else if (sampler->settings_due) {
        out->source.trace_id = SONDE_SAMPLES_SETTINGS;
        out->source.trace_payload[0] = control_word(sampler);
    } else {
        out->source.trace_id = SONDE_SAMPLES_MISSED;
        out->source.trace_payload[0] = sampler->missed;
    }
}

// A sample has one cycle on the source. The others wait until they are taken.
static void step_source(struct sonde_pc_sampler *sampler, bool ready) {
    if (sampler->sample) {
        if (++sampler->samples % SONDE_SAMPLES_BETWEEN_SETTINGS == 0)
            sampler->settings_due = true;
        if (!ready && sampler->missed < SONDE_SAMPLES_MOST_MISSED)
            sampler->missed++;
    } else if (ready && sampler->settings_due) {
        sampler->settings_due = false;
    } else if (ready) {
        sampler->missed = 0;
    }
}

static unsigned random_bits(const struct sonde_pc_sampler *sampler) {
    return sampler->period_bits <= 16 ? 15 : 23;
}

// The period, plus or minus a random number below the largest power of two in half of it.
static uint32_t draw_interval(struct sonde_pc_sampler *sampler) {
    uint32_t limit = sampler->period < 2 ? 1 : 2;
    while (2 * limit <= sampler->period / 2)
        limit *= 2;
    unsigned bits = random_bits(sampler), tap = bits == 15 ? 14 : 18;
    uint32_t offset = sampler->random % limit, negative = sampler->random >> (bits - 1);
    uint32_t feedback = negative ^ (sampler->random >> (tap - 1) & 1);
    sampler->random = (sampler->random << 1 | feedback) % (1U << bits);
    return negative ? sampler->period - offset : sampler->period + offset;
}

static void step_samples(struct sonde_pc_sampler *sampler,
                         const struct sonde_pc_sampler_inputs *in) {
    bool occurs = sampler->event == 0 || in->lines >> (sampler->event - 1) & 1;
    if (sampler->restart) {
        sampler->left = draw_interval(sampler);
    } else if (sampler->enabled && occurs && --sampler->left == 0) {
        sampler->left = draw_interval(sampler);
        sampler->waiting++;
    }

    // A sample waits for an instruction, but only one sample can.
    sampler->sample = sampler->waiting > (in->retire_valid ? 0U : 1U);
    sampler->waiting -= sampler->sample;
    sampler->stalled = !in->retire_valid;
    if (in->retire_valid)
        sampler->pc = in->retire_pc;
}

static void step_reads(struct sonde_pc_sampler *sampler, const struct sonde_pc_sampler_inputs *in) {
    if (sampler->rvalid) {
        sampler->rvalid = !in->s_axil_rready;
        return;
    }
    const uint32_t registers[MAPPED_BYTES / 4] = {
        [SONDE_PC_SAMPLER_ID / 4] = SONDE_PC_SAMPLER_ID_RESET,
        [SONDE_PC_SAMPLER_VERSION / 4] = SONDE_PC_SAMPLER_VERSION_RESET,
        [SONDE_PC_SAMPLER_PARAMETERS / 4] =
            sampler->lines << SONDE_PC_SAMPLER_PARAMETERS_LINES_LSB |
            sampler->period_bits << SONDE_PC_SAMPLER_PARAMETERS_PERIOD_BITS_LSB,
        [SONDE_PC_SAMPLER_CONTROL / 4] = control_word(sampler),
    };
    bool mapped = in->s_axil_araddr < MAPPED_BYTES;
    sampler->rvalid = in->s_axil_arvalid;
    sampler->rresp = mapped ? OKAY : SLVERR;
    sampler->rdata = mapped ? registers[in->s_axil_araddr / 4] : 0;
}

// Returns whether the sampler can do what the word asks.
static bool write_control(struct sonde_pc_sampler *sampler, uint32_t word) {
    bool enable = word & SONDE_PC_SAMPLER_CONTROL_ENABLE_MASK;
    uint32_t event =
        (word & SONDE_PC_SAMPLER_CONTROL_EVENT_MASK) >> SONDE_PC_SAMPLER_CONTROL_EVENT_LSB;
    uint32_t period =
        (word & SONDE_PC_SAMPLER_CONTROL_PERIOD_MASK) >> SONDE_PC_SAMPLER_CONTROL_PERIOD_LSB;
    if (enable) {
        if (event > sampler->lines || period == 0 || period >= 1U << sampler->period_bits)
            return false;
        sampler->series = !sampler->series;
        sampler->event = event;
        sampler->period = period;
    }
    sampler->enabled = enable;
    sampler->restart = sampler->settings_due = true;
    sampler->sample = false;
    sampler->waiting = 0;
    return true;
}

static void step_writes(struct sonde_pc_sampler *sampler,
                        const struct sonde_pc_sampler_inputs *in) {
    sampler->restart = false;
    if (sampler->bvalid) {
        sampler->bvalid = !in->s_axil_bready;
    } else if (sampler->takes_write) {
        bool done = in->s_axil_wstrb == ALL_BYTES &&
                    in->s_axil_awaddr / 4 == SONDE_PC_SAMPLER_CONTROL / 4 &&
                    write_control(sampler, in->s_axil_wdata);
        sampler->bresp = done || in->s_axil_wstrb == 0 ? OKAY : SLVERR;
        sampler->takes_write = false;
        sampler->bvalid = true;
    } else {
        sampler->takes_write = in->s_axil_awvalid && in->s_axil_wvalid;
    }
}

void sonde_pc_sampler_step(struct sonde_pc_sampler *sampler,
                           const struct sonde_pc_sampler_inputs *in) {
    if (!in->aresetn) {
        *sampler = (struct sonde_pc_sampler){
            .lines = sampler->lines,
            .period_bits = sampler->period_bits,
            .channel = sampler->channel,
            .event_class = sampler->event_class,
            .random = SEED % (1U << random_bits(sampler)),
            .pc = SONDE_UNKNOWN_ADDRESS,
        };
        return;
    }
    step_source(sampler, in->trace_ready);
    step_samples(sampler, in);
    step_reads(sampler, in);
    step_writes(sampler, in);
}
