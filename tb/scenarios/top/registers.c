// Tests of every register, from one table of the map. The sweep of unmapped addresses shows that
// the table is complete.
#include "lab.h"

enum { ADDRESS_SPACE = 1 << 17 };

struct reg {
    const char *name;
    uint32_t offset, reset;
    uint32_t writable; // bits that read back
    uint32_t acting;   // bits that do more than that, so are written as 0 here
    uint32_t varying;  // bits that follow other registers
    uint32_t count, stride;
};

static struct reg map[192];
static unsigned map_size;
static uint32_t group_base, group_count, group_stride;

static void group(uint32_t base, uint32_t count, uint32_t stride) {
    group_base = base;
    group_count = count;
    group_stride = stride;
}

static struct reg *add(const char *name, uint32_t offset, uint32_t reset, uint32_t writable) {
    CHECK(map_size < COUNT_OF(map));
    map[map_size] =
        (struct reg){name, group_base + offset, reset, writable, 0, 0, group_count, group_stride};
    return &map[map_size++];
}

#define READ_ONLY(name) add(#name, SONDE_##name, SONDE_##name##_RESET, 0)
#define SETTING(name, mask) add(#name, SONDE_##name, SONDE_##name##_RESET, mask)
#define FIELD(name, field) SETTING(name, SONDE_##name##_##field##_MASK)

static uint32_t bits(int count) {
    return count <= 0 ? 0 : count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

// A fixed window gives the upper bits of an address.
static void add_address(const char *name, uint32_t offset, uint32_t low_bits) {
    uint64_t writable = UINT64_MAX >> (64 - tb_address_bits());
    add(name, offset, (uint32_t)tb_lowest_address(), low_bits & (uint32_t)writable);
    add(name, offset + 4, (uint32_t)(tb_lowest_address() >> 32), (uint32_t)(writable >> 32));
}

#define ADDRESS(name, field) add_address(#name, SONDE_##name##_LO, SONDE_##name##_LO_##field##_MASK)

static void map_window(const struct sonde_model_params *p) {
    if (p->fixed_window_pages == 0) {
        ADDRESS(WINDOW_FIRST, PAGE);
        ADDRESS(WINDOW_LAST, PAGE);
        READ_ONLY(WINDOW_CONTROL)->acting = 3;
    } else {
        uint64_t first = tb_lowest_address();
        uint64_t last = first + (uint64_t)LAB_PAGE * (p->fixed_window_pages - 1);
        const uint64_t words[] = {first, first >> 32, last, last >> 32, 3};
        for (unsigned i = 0; i < COUNT_OF(words); i++) {
            add("WINDOW", SONDE_WINDOW_FIRST_LO + 4 * i, (uint32_t)words[i], 0)->acting =
                UINT32_MAX;
        }
    }
    SETTING(DMA_ATTRIBUTES, p->fixed_window_pages == 0 ? 0xF7F : 0);
    SETTING(TRACE_ATTRIBUTES, p->fixed_window_pages == 0 ? 0xF7F : 0);
}

static void map_shared(const struct sonde_model_params *p) {
    group(0, 1, 0);
    READ_ONLY(ID);
    uint32_t absent = p->no_format_1 | p->no_recorder << 3 | p->plain_counters * 0x70 |
                      (p->fixed_window_pages != 0) << 7;
    READ_ONLY(VERSION)->reset += absent != 0 ? 1 << 16 : 0;
    FIELD(RUN_ID, VALUE);
    add("FORMAT", SONDE_FORMAT, p->no_format_1 ? 2 : 1, 0)->acting = UINT32_MAX;
    bool compresses = p->trace_compress != 0 && p->trace_sources != 0;
    add("FEATURES", SONDE_FEATURES, (compresses ? 0xFF : 0xFB) & ~absent, 0);
    READ_ONLY(IRQ_STATUS)->varying = SONDE_IRQ_STATUS_TRACE_MASK;
    SETTING(IRQ_ENABLE, 7 | bits((int)p->injection_fifos) << SONDE_IRQ_ENABLE_FIFO_LSB);
    add("TIME_LO", SONDE_TIME_LO, 0, 0)->varying = SONDE_TIME_LO_VALUE_MASK;
    add("TIME_HI", SONDE_TIME_HI, 0, 0)->varying = SONDE_TIME_HI_VALUE_MASK;
    map_window(p);
    READ_ONLY(BUS_ERROR);
    READ_ONLY(BUS_ERROR_ADDRESS_LO);
    READ_ONLY(BUS_ERROR_ADDRESS_HI);
    uint32_t offset = SONDE_PARAMETER - SONDE_PARAMETER_STRIDE;
#define ADD_PARAMETER(name, field) add(#name, offset += SONDE_PARAMETER_STRIDE, p->field, 0);
    SONDE_FOR_EACH_PARAM(ADD_PARAMETER)
}

static void map_trace(const struct sonde_model_params *p) {
    uint32_t blocks = bits((int)tb_address_bits() - 12) & SONDE_TRACE_BLOCKS_VALUE_MASK;
    group(0, p->trace_sources != 0, 0);
    READ_ONLY(TRACE_COMMAND)->acting = 0x3F;
    READ_ONLY(TRACE_STATUS);
    READ_ONLY(TRACE_FLAGS)->varying = SONDE_TRACE_FLAGS_WATERMARK_MASK;
    FIELD(TRACE_IRQ_ENABLE, MASK);
    uint32_t recorder = p->no_recorder ? 0 : UINT32_MAX;
    SETTING(TRACE_MODE, 8 | (recorder & 7));
    SETTING(TRACE_TRIGGERS, recorder & 0xF);
    SETTING(TRACE_POST_BYTES, recorder & SONDE_TRACE_POST_BYTES_VALUE_MASK);
    SETTING(TRACE_POST_CYCLES, recorder);
    ADDRESS(TRACE_BASE, PAGE);
    SETTING(TRACE_BLOCKS, blocks);
    SETTING(TRACE_INDEX, blocks);
    READ_ONLY(TRACE_HEAD_LO);
    READ_ONLY(TRACE_HEAD_HI);
    SETTING(TRACE_TAIL, 2 * blocks + 1);
    SETTING(TRACE_WATERMARK, blocks);
    FIELD(TRACE_AGE, VALUE);
    SETTING(TRACE_SOURCE_ENABLE, bits((int)p->trace_sources));
    SETTING(TRACE_SOURCE_DROP, bits((int)p->trace_sources));
    SETTING(TRACE_CLASS_ENABLE, bits((int)p->trace_classes));
    for (int word = 0; word < (int)SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS; word++) {
        SETTING(TRACE_CHANNEL_ENABLE, bits((int)p->trace_channels - 32 * word))->offset += 4 * word;
    }
    group(SONDE_TRACE_TOTAL, 8 * p->trace_sources, 4);
    add("TRACE_TOTAL", 0, SONDE_TRACE_TOTAL_OFFERED_LO_RESET, 0);
}

static void map_counters(const struct sonde_model_params *p) {
    group(0, p->counters != 0, 0);
    FIELD(COUNTER_CONTROL, RUN);
    READ_ONLY(COUNTER_ALERT);
    group(SONDE_FIFO, lab.fifos, SONDE_FIFO_STRIDE);
    READ_ONLY(FIFO_DOORBELL)->acting = UINT32_MAX;
    READ_ONLY(FIFO_DONE);
    READ_ONLY(FIFO_CONTROL)->acting = SONDE_FIFO_CONTROL_ENABLE_MASK;
    READ_ONLY(FIFO_STATUS);
    READ_ONLY(FIFO_FLAGS);
    FIELD(FIFO_IRQ_ENABLE, MASK);
    ADDRESS(FIFO_BASE, ADDRESS);
    FIELD(FIFO_SIZE, LOG2);
    READ_ONLY(FIFO_SAMPLE_STOP);
    READ_ONLY(FIFO_SAMPLE_HEAD);
    FIELD(FIFO_SAMPLE_TAIL, COUNT);
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        group(FIFO_REG(fifo, DOORBELL), SONDE_FIFO_CODE_ELEMENTS, SONDE_FIFO_CODE_STRIDE);
        READ_ONLY(FIFO_CODE);
    }
    // Registers are written in this order, so each low word is staged just before its high word.
    group(SONDE_COUNTER, p->counters, SONDE_COUNTER_STRIDE);
    READ_ONLY(COUNTER_CLEAR);
    uint32_t full = p->plain_counters ? 0 : UINT32_MAX;
    SETTING(COUNTER_VALUE_LO, full);
    SETTING(COUNTER_VALUE_HI, full);
    SETTING(COUNTER_THRESHOLD_LO, full);
    SETTING(COUNTER_THRESHOLD_HI, full);
    SETTING(COUNTER_FLAGS, full & 0xC)->varying = SONDE_COUNTER_FLAGS_GENERATION_MASK;
    uint32_t lines = bits(31 - __builtin_clz(p->events_per_counter));
    SETTING(COUNTER_CONFIG, 0xF7)->acting =
        (SONDE_COUNTER_CONFIG_LINE_MASK & ~(lines << SONDE_COUNTER_CONFIG_LINE_LSB)) | (~full & 6);
}

static void begin(void) {
    const struct sonde_model_params *params = tb_params();
    lab_probe();
    tb_inputs()->freeze = true;
    map_shared(params);
    map_trace(params);
    map_counters(params);
}

// Visits the first and the last element of each register.
static void visit(void (*act)(const struct reg *reg, uint32_t address)) {
    for (unsigned last = 0; last < 2; last++) {
        for (const struct reg *reg = map; reg < map + map_size; reg++) {
            if (reg->count > last) {
                act(reg, reg->offset + last * (reg->count - 1) * reg->stride);
            }
        }
    }
}

static uint32_t written[ADDRESS_SPACE / 4];
static uint32_t pattern_and, pattern_or;

static void write_pattern(const struct reg *reg, uint32_t address) {
    if (reg->acting != UINT32_MAX) {
        written[address / 4] = (((uint32_t)tb_random() & pattern_and) | pattern_or) & ~reg->acting;
        tb_write(address, written[address / 4]);
    }
}

static void write_all(uint32_t random_bits, uint32_t set_bits) {
    pattern_and = random_bits;
    pattern_or = set_bits;
    visit(write_pattern);
}

static void check_value(const struct reg *reg, uint32_t address, uint32_t wanted, uint32_t ignore) {
    uint32_t value = tb_read(address);
    CHECK_MSG(((value ^ wanted) & ~ignore) == 0, "%s at %#x reads %#x, not %#x", reg->name, address,
              value, wanted);
}

static void check_written(const struct reg *reg, uint32_t address) {
    uint32_t wanted = (written[address / 4] & reg->writable) | (reg->reset & ~reg->writable);
    check_value(reg, address, wanted, reg->varying);
}

static void check_reset(const struct reg *reg, uint32_t address) {
    bool is_time = address == SONDE_TIME_LO || address == SONDE_TIME_HI;
    check_value(reg, address, reg->reset, is_time ? reg->varying : 0);
}

TB_SCENARIO(registers_have_their_reset_values, .verilator = TB_EVERY, .icarus = TB_SMALL) {
    begin();
    visit(check_reset);
    write_all(0, UINT32_MAX);
    tb_try_write(SONDE_WINDOW_CONTROL, 3);
    tb_reset(1);
    visit(check_reset);
}

TB_SCENARIO(registers_keep_writable_bits_and_ignore_the_rest, .verilator = TB_EVERY) {
    begin();
    write_all(0, UINT32_MAX);
    visit(check_written);
    write_all(0, 0);
    visit(check_written);
    for (unsigned round = 0; round < (lab.sweep <= 64 ? 6 : 1); round++) {
        write_all(UINT32_MAX, 0);
        visit(check_written);
    }
}

static void write_partly(const struct reg *reg, uint32_t address) {
    static uint8_t strobes;
    struct tb_access access = {.write = true,
                               .address = address,
                               .data = ~written[address / 4],
                               .strobes = 1 + strobes++ % 14};
    tb_access(&access);
    CHECK_MSG(access.response == TB_SLVERR, "%s took strobes %#x", reg->name, access.strobes);
}

TB_SCENARIO(write_with_only_some_strobes_is_refused, .verilator = TB_NAMED) {
    begin();
    write_all(UINT32_MAX, 0);
    visit(write_partly);
    visit(write_partly);
    visit(check_written);
}

// As a converter from a 64-bit bus does it: both halves of the 8 bytes, the lower first.
static void read_both_halves(const struct reg *reg, uint32_t address) {
    for (uint32_t half = address & ~7U; half <= (address | 4); half += 4) {
        if (half == address) {
            check_written(reg, address);
        } else {
            tb_read(half);
        }
    }
}

static void write_other_half_without_strobes(const struct reg *reg, uint32_t address) {
    struct tb_access access = {.write = true, .address = address ^ 4, .data = UINT32_MAX};
    tb_access(&access);
    CHECK_MSG(access.response == TB_OKAY, "the word beside %s is refused", reg->name);
}

TB_SCENARIO(converter_from_64_bits_reaches_every_register, .verilator = TB_EVERY) {
    begin();
    write_all(UINT32_MAX, 0);
    visit(write_other_half_without_strobes);
    visit(read_both_halves);
    visit(check_written);
}

TB_SCENARIO(unmapped_addresses_are_refused_and_change_nothing, .verilator = TB_EVERY) {
    static bool is_mapped[ADDRESS_SPACE / 4];
    begin();
    write_all(UINT32_MAX, 0);
    for (const struct reg *reg = map; reg < map + map_size; reg++) {
        for (uint32_t i = 0; i < reg->count; i++) {
            is_mapped[(reg->offset + i * reg->stride) / 4] = true;
        }
    }
    tb_control_max_delay(0);
    // All words in the smallest named build. Elsewhere, the ends of each gap and a sample.
    bool tries_all = lab.counters == 32 && tb_params()->trace_sources == 2;
    for (uint32_t word = 1; word < COUNT_OF(is_mapped); word++) {
        bool ends_gap = is_mapped[word - 1] || is_mapped[(word + 1) % COUNT_OF(is_mapped)];
        if (is_mapped[word] || !(tries_all || ends_gap || word % 256 == 0 || tb_chance(1, 128))) {
            continue;
        }
        uint32_t data = 1;
        enum tb_response response = tb_try_read(4 * word, &data);
        bool other_half = is_mapped[word ^ 1];
        CHECK_MSG(response == (other_half ? TB_OKAY : TB_SLVERR) && data == 0, "%#x reads %#x",
                  4 * word, data);
        CHECK_MSG(tb_try_write(4 * word, (uint32_t)tb_random()) == TB_SLVERR, "%#x takes a write",
                  4 * word);
    }
    visit(check_written);
}

static void remember(const struct reg *reg, uint32_t address) {
    (void)reg;
    written[address / 4] = tb_read(address);
}

static void check_setting_is_kept(const struct reg *reg, uint32_t address) {
    bool is_count = address == SONDE_TRACE_INDEX || reg->offset == COUNTER_REG(0, VALUE_LO);
    if (reg->writable != 0 && !is_count) {
        check_value(reg, address, written[address / 4], ~reg->writable);
    }
}

static void start_everything(void) {
    lab_begin();
    tb_inputs()->freeze = false;
    tb_drive_lines(TB_LINES_RANDOM);
    lab_sum(lab.last);
    lab_trace(300);
    struct sonde_area ring = lab_ring(lab.scratch, lab.counters, 2);
    struct sonde_sampling sampling = {&ring, 0, 50, 0, SONDE_WITH_OVERWRITE, 0};
    CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
}

TB_SCENARIO(settings_read_the_same_while_everything_runs, .verilator = TB_NAMED,
            .needs = TB_COUNTERS | TB_TRACE) {
    begin();
    start_everything();
    visit(remember);
    for (unsigned round = 0; round < (lab.sweep <= 64 ? 8 : 1); round++) {
        TB_AWAIT(tb_read(SONDE_TRACE_HEAD_LO) / LAB_PAGE == round + LAB_TRACE_BLOCKS, 100000);
        visit(check_setting_is_kept);
        written[SONDE_TRACE_TAIL / 4] = round + 1;
        tb_write(SONDE_TRACE_TAIL, round + 1);
    }
}

// Everything is busy when the reset comes, and is set up again after it.
TB_SCENARIO(reset_in_any_cycle_leaves_nothing_running, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS | TB_TRACE) {
    begin();
    for (unsigned trial = 0; trial < 8; trial++) {
        start_everything();
        for (unsigned i = 0; i < 3 && !lab.plain; i++) {
            lab_post_load(lab.fifos - 1,
                          (struct sonde_transfer){.count = lab.counters, .address = lab.scratch});
        }
        tb_wait(tb_below(8 * lab.sweep));
        tb_drive_traffic(NULL);
        tb_reset(1);
        uint64_t bursts = tb_memory_totals()->write_bursts + tb_memory_totals()->read_bursts;
        visit(check_reset);
        CHECK_EQ(tb_memory_totals()->write_bursts + tb_memory_totals()->read_bursts, bursts);
        CHECK(tb_outputs()->idle && !tb_outputs()->irq && tb_outputs()->fifo_irq == 0);
    }
}
