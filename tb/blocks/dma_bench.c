// sonde_dma alone, with a 64-bit bus. The bench plays the bank and both halves of the master.
#include "block.h"

#include <string.h>

enum { COPY = 1, LOAD = 2, CLEAR = 0x100, WITH_IRQ = 0x200, OK = 1, WRITE_ERROR = 11 };
enum { RING = 0x1000, DATA = 0x2000, MAX_COUNTERS = 16, PATIENCE = 200 };

static struct sonde_model_dma_inputs in;
static const struct sonde_model_dma_outputs *const out = &expected.dma;
static struct sonde_model_dma *model;

static void describe(void) {
    const struct sonde_model_params *p = tb_params();
    CHECK(p->axi_data_width == 64 && p->counters <= MAX_COUNTERS);
    BLOCK_DESCRIBE(dma, in, p, 13);
    TB_INPUT(in, now, 56);
    TB_INPUT(in, window_enable, 1);
    TB_INPUT(in, window_first, p->axi_addr_width - 12);
    TB_INPUT(in, window_last, p->axi_addr_width - 12);
    TB_INPUT(in, snap_ready, 1);
    TB_INPUT(in, snap_taken, 1);
    TB_INPUT(in, word_next, 1);
    TB_INPUT(in, word_valid, 1);
    TB_INPUT(in, word, 64);
    TB_INPUT(in, loaded, 1);
    TB_INPUT(in, keep_notes, 1);
    TB_INPUT(in, reg_cleared, 1);
    TB_INPUT(in, reg_loaded, 1);
    TB_INPUT(in, reg_configured, 1);
    TB_INPUT(in, change_index, (unsigned)__builtin_ctz(p->counters));
    TB_INPUT(in, read_ready, 1);
    TB_INPUT(in, beat_valid, 1);
    TB_INPUT(in, beat_data, 64);
    TB_INPUT(in, beat_last, 1);
    TB_INPUT(in, beat_error, 1);
    TB_INPUT(in, write_ready, 1);
    TB_INPUT(in, answer_valid, 1);
    TB_INPUT(in, answer_error, 1);
    TB_INPUT(in, answer_final, 1);
    TB_INPUT(in, answer_tag, 5);
}

static void start(void) {
    model = sonde_model_dma_create(tb_params());
    CHECK(model != NULL);
}

static void check(const void *rtl) {
    expected.dma = *sonde_model_dma_outputs(model);
    expected.snapping = in.snap_taken || in.word_valid;
    expected.loading = in.word_valid && out->snap_load;
    block_compare(rtl);
    sonde_model_dma_step(model, &in);
}

static void drive(void) {
    in.rst = false;
    in.now = tb_now();
}

const struct tb_bench tb_bench = {.module = "sonde_dma",
                                  .clock = "clk",
                                  .inputs = &in,
                                  .expected = &expected,
                                  .expected_bytes = sizeof expected,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

struct job {
    uint32_t packet[8];
    unsigned first, count;
    uint64_t value[MAX_COUNTERS + 1], time;
};

static void handshake(bool *ready, const bool *valid) {
    unsigned patience = PATIENCE;
    do {
        CHECK(patience-- > 0);
        *ready = tb_chance(2, 3);
        tb_wait(1);
    } while (!*ready || !*valid);
    *ready = false;
}

// Each request gets a burst of some of its beats, as when it meets a boundary.
static void serve_read(uint64_t address, const void *data, unsigned beats) {
    for (unsigned sent = 0; sent < beats;) {
        handshake(&in.read_ready, &out->read_valid);
        CHECK_EQ(out->read_addr, address + 8 * (uint64_t)sent);
        CHECK_EQ(out->read_more, beats - sent - 1);
        tb_wait(2);
        for (unsigned end = address == RING ? beats : tb_between(sent + 1, beats); sent < end;) {
            tb_wait(tb_below(3));
            memcpy(in.beat_data, (const uint64_t *)data + sent++, 8);
            in.beat_valid = true;
            in.beat_last = sent == end;
            tb_wait(1);
            in.beat_valid = false;
        }
    }
}

static void serve_snapshot(struct job *job) {
    bool load = (job->packet[0] & 0xFF) == LOAD;
    handshake(&in.snap_ready, &out->snap_valid);
    tb_wait(3);
    in.snap_taken = true;
    tb_wait(1);
    in.snap_taken = false;
    job->time = in.now - 1;
    tb_wait(1 + job->first);
    for (unsigned i = 0; i <= job->count; i++) {
        in.word_next = i < job->count;
        in.word_valid = i > 0;
        in.word = i > 0 && !load ? job->value[i - 1] : tb_random();
        tb_wait(1);
        CHECK(out->snap_first == job->first && out->snap_count == job->count);
        CHECK(out->snap_load == load && out->snap_clear == !!(job->packet[0] & CLEAR));
        CHECK(!load || i == 0 || out->load_word == job->value[i - 1]);
    }
    in.word_valid = false;
}

static uint8_t take_record(const struct job *job) {
    unsigned beats = 4 + (job->count + 1) / 2 * 2;
    uint32_t record[2 * (MAX_COUNTERS + 4)] = {0};
    for (size_t beat = 0; beat < beats; beat++) {
        handshake(&in.write_ready, &out->write_valid);
        CHECK_EQ(out->write_addr, DATA + 8 * beat);
        CHECK_EQ(out->write_more, beats - beat - 1);
        CHECK_EQ(out->write_first, beat == 0);
        memcpy(&record[2 * beat], out->write_data, 8);
    }
    CHECK_EQ(record[1], job->packet[1]);
    CHECK_EQ(record[2], job->time);
    CHECK(memcmp(&record[4], job->value, sizeof(uint64_t) * job->count) == 0);
    CHECK_EQ(record[2 * beats - 1], 0); // where the master puts the checksum
    return out->write_tag;
}

static void submit(struct job *job, uint32_t operation, uint32_t number) {
    job->first = tb_below(tb_params()->counters);
    job->count = tb_between(1, tb_params()->counters - job->first);
    tb_random_fill(job->value, sizeof job->value);
    job->packet[0] = operation | WITH_IRQ;
    job->packet[1] = job->first | job->count << 16;
    job->packet[2] = DATA;
    block_write(SONDE_FIFO + SONDE_FIFO_DOORBELL, number + 1);
    serve_read(RING, job->packet, 4);
}

static void check_completion(uint32_t number, uint32_t code) {
    TB_AWAIT(out->irq == 1, PATIENCE);
    CHECK_EQ(block_read(SONDE_FIFO + SONDE_FIFO_DONE), number + 1);
    CHECK_EQ(block_read(SONDE_FIFO + SONDE_FIFO_CODE + number * SONDE_FIFO_CODE_STRIDE), code);
    block_write(SONDE_FIFO + SONDE_FIFO_FLAGS, UINT32_MAX);
    TB_AWAIT(out->irq == 0 && out->idle, 4);
}

static void open_fifo(void) {
    in.window_enable = true;
    in.window_first = RING >> 12;
    in.window_last = DATA >> 12;
    block_write(SONDE_FIFO + SONDE_FIFO_BASE_LO, RING);
    block_write(SONDE_FIFO + SONDE_FIFO_IRQ_ENABLE, SONDE_FIFO_FLAGS_DONE_MASK);
    block_write(SONDE_FIFO + SONDE_FIFO_CONTROL, SONDE_FIFO_CONTROL_ENABLE_MASK);
}

TB_SCENARIO(dma_frames_the_banks_words_and_completes_on_the_answer, .icarus = TB_EVERY) {
    open_fifo();
    for (uint32_t number = 0; number < 20; number++) {
        struct job job = {0};
        submit(&job, COPY | (number % 2 * CLEAR), number);
        serve_snapshot(&job);
        in.answer_tag = take_record(&job);
        tb_wait(tb_between(4, 40));
        CHECK(out->irq == 0 && !out->idle);
        in.answer_valid = in.answer_final = true;
        in.answer_error = number % 3 == 0;
        tb_wait(1);
        in.answer_valid = false;
        check_completion(number, in.answer_error ? WRITE_ERROR : OK);
    }
}

TB_SCENARIO(dma_hands_the_bank_a_load_only_after_its_last_beat, .icarus = TB_EVERY) {
    open_fifo();
    for (uint32_t number = 0; number < 20; number++) {
        struct job job = {0};
        submit(&job, LOAD, number);
        serve_read(DATA, job.value, (job.count + 1) / 2 * 2);
        CHECK(!out->snap_valid);
        serve_snapshot(&job);
        check_completion(number, OK);
    }
}
