// sonde_trace alone, with a 64-bit bus. The bench plays one source and the master.
#include "block.h"

#include <string.h>

enum { RING = 0x10000, SYNC_WORDS = 4, MAX_WORDS = 1024, PATIENCE = 500 };
enum { FLUSHED = 5, REPORT = 7 };

static struct sonde_model_trace_inputs in;
static const struct sonde_model_trace_outputs *const out = &expected.trace;
static struct sonde_model_trace *model;
static uint32_t stream[MAX_WORDS];
static unsigned stream_words;

static void describe(void) {
    const struct sonde_model_params *p = tb_params();
    unsigned sources = p->trace_sources;
    CHECK(p->axi_data_width == 64);
    BLOCK_DESCRIBE(trace, in, p, 10);
    TB_INPUT(in, now, 56);
    TB_INPUT(in, new_epoch, 1);
    TB_INPUT(in, format_2, 1);
    TB_INPUT(in, compress, 1);
    TB_INPUT(in, trace_valid, sources);
    TB_INPUT(in, trace_channel, 8, TB_ELEMENTS(in.trace_channel, sources));
    TB_INPUT(in, trace_class, 4, TB_ELEMENTS(in.trace_class, sources));
    TB_INPUT(in, trace_id, 8, TB_ELEMENTS(in.trace_id, sources));
    TB_INPUT(in, trace_length, 4, TB_ELEMENTS(in.trace_length, sources));
    TB_INPUT(in, trace_payload, 32 * sources * p->trace_payload_words);
    TB_INPUT(in, error_in, 1);
    TB_INPUT(in, trigger_in, 1);
    TB_INPUT(in, counter_trigger, 1);
    TB_INPUT(in, write_ready, 1);
    TB_INPUT(in, write_settled, 1);
    TB_INPUT(in, answer_valid, 1);
    TB_INPUT(in, answer_final, 1);
    TB_INPUT(in, answer_report, 1);
    TB_INPUT(in, answer_end, 13);
}

static void start(void) {
    model = sonde_model_trace_create(tb_params());
    CHECK(model != NULL);
}

static void check(const void *rtl) {
    expected.trace = *sonde_model_trace_outputs(model);
    block_compare(rtl);
    sonde_model_trace_step(model, &in);
}

static void drive(void) {
    in.rst = false;
    in.now = tb_now();
}

const struct tb_bench tb_bench = {.module = "sonde_trace",
                                  .clock = "clk",
                                  .inputs = &in,
                                  .expected = &expected,
                                  .expected_bytes = sizeof expected,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

static void begin(void) {
    in.write_settled = true;
    block_write(SONDE_TRACE_BASE_LO, RING);
    block_write(SONDE_TRACE_BLOCKS, 2);
    block_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_CLEAR_MASK);
    block_write(SONDE_TRACE_SOURCE_ENABLE, 1);
    block_write(SONDE_TRACE_CLASS_ENABLE, 1);
    block_write(SONDE_TRACE_CHANNEL_ENABLE, 1);
    block_write(SONDE_TRACE_TRIGGERS, SONDE_TRACE_TRIGGERS_COUNTER_MASK);
    block_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_START_MASK);
}

// Takes one transfer into `stream`, and returns its tag.
static bool take_transfer(void) {
    int more = -1;
    for (unsigned patience = PATIENCE; more != 0; patience--) {
        CHECK(patience > 0 && stream_words + 2 <= MAX_WORDS);
        in.write_ready = tb_chance(2, 3);
        tb_wait(1);
        if (in.write_ready && out->write_valid) {
            CHECK_EQ(out->write_addr, RING + 4 * stream_words);
            CHECK(more < 0 || out->write_more == more - 1);
            CHECK_EQ(out->write_first, more < 0);
            CHECK_EQ(out->write_packet, stream_words >= SYNC_WORDS);
            CHECK_EQ(out->write_place, 4 * stream_words << 20);
            more = out->write_more;
            memcpy(&stream[stream_words], out->write_data, 8);
            stream_words += 2;
        }
    }
    in.write_ready = false;
    return out->write_report;
}

static bool is_flushing(void) {
    return (block_read(SONDE_TRACE_STATUS) & SONDE_TRACE_STATUS_FLUSHING_MASK) != 0;
}

// The head must follow the answers, and the flush last until the report's.
static void serve_flush(void) {
    bool report;
    do {
        unsigned answered = stream_words;
        report = take_transfer();
        CHECK(is_flushing() && !out->idle);
        CHECK_EQ(block_read(SONDE_TRACE_HEAD_LO), 4 * answered);
        in.answer_valid = in.answer_final = true;
        in.answer_report = report;
        in.answer_end = (uint16_t)(4 * stream_words);
        tb_wait(1);
        in.answer_valid = false;
    } while (!report);
    TB_AWAIT(out->idle, 8);
    CHECK(!is_flushing());
}

TB_SCENARIO(trace_sends_a_flushed_event_and_waits_for_the_answers, .icarus = TB_EVERY) {
    begin();
    for (unsigned round = 0; round < 10; round++) {
        unsigned at = round == 0 ? SYNC_WORDS : stream_words;
        uint32_t time = (uint32_t)tb_now();
        in.trace_valid = 1;
        in.trace_id[0] = (uint8_t)tb_random();
        in.trace_length[0] = 1;
        in.trace_payload[0] = (uint32_t)tb_random();
        tb_wait(1);
        CHECK(out->trace_ready & 1);
        in.trace_valid = 0;
        block_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_FLUSH_MASK);
        serve_flush();

        const uint32_t *packet = &stream[at];
        CHECK_EQ(packet[0], 0xA0000005U | FLUSHED << 12);
        CHECK_EQ(packet[3], 1U << 28 | in.trace_id[0] << 16 | time);
        CHECK_EQ(packet[4], in.trace_payload[0]);
        CHECK_EQ(packet[5], 0); // where the master puts the checksum
        CHECK_EQ(packet[6] >> 12 & 0xF, REPORT);
    }
}

TB_SCENARIO(trace_passes_the_banks_trigger_on_once, .icarus = TB_EVERY) {
    begin();
    unsigned pulses = 0;
    for (unsigned cycle = 0; cycle < 40; cycle++) {
        in.counter_trigger = cycle % 10 == 5;
        tb_wait(1);
        pulses += out->trigger_out;
        CHECK(cycle >= 5 || pulses == 0);
    }
    CHECK_EQ(pulses, 1);
}
