#include "lab.h"

enum { REGION_BYTES = 0x20000, PRIVATE_BYTES = 0x4000 };

struct lab lab;

// Random address bits all the way up, so that each of them matters in some scenario.
static void place_memory(void) {
    unsigned width = tb_address_bits();
    uint64_t middle = tb_random() >> (64 - width);
    if (width > 32) {
        middle = (middle >> 32 == 0 ? 1 : middle >> 32) << 32;
    } else {
        middle = (uint64_t)tb_between(0x200, 0xFFE00) * LAB_PAGE;
    }
    bool is_fixed = tb_params()->fixed_window_pages != 0;
    if (is_fixed) {
        middle = tb_lowest_address() + ((uint64_t)1 << width) - LAB_SCRATCH_BYTES / 2;
    }
    lab.scratch = middle - LAB_SCRATCH_BYTES / 2;
    lab.window = lab.scratch - REGION_BYTES;
    lab.window_end = lab.scratch + LAB_SCRATCH_BYTES;
    lab.lowest = is_fixed ? tb_lowest_address() : lab.window;
    tb_memory_map(lab.window, lab.window_end - lab.window);
}

void lab_probe(void) {
    const struct sonde_model_params *params = tb_params();
    lab.counters = params->counters;
    lab.last = lab.counters - 1;
    lab.plain = params->plain_counters;
    lab.fifos = lab.counters != 0 ? params->injection_fifos : 0;
    lab.largest_increment = (1U << params->inc_width) - 1;
    lab.sweep = lab.counters * (params->axi_data_width == 32 ? 2 : 1);
    lab.sweep = lab.sweep < 8 ? 8 : lab.sweep;
    lab.patience = 3 * lab.sweep + 16;
    if (lab.window == 0) {
        place_memory();
    }
    tb_init(&lab.sonde);
}

void lab_begin_with(unsigned fifo_slots) {
    tb_control_max_delay(0);
    lab_probe();
    struct sonde_layout layout = {.address = lab.window,
                                  .bytes = REGION_BYTES,
                                  .fifo_slots = lab.fifos != 0 ? fifo_slots : 0,
                                  .trace_blocks =
                                      tb_params()->trace_sources != 0 ? LAB_TRACE_BLOCKS : 0};
    CHECK_OK(sonde_window_set(&lab.sonde, lab.window, lab.window_end - lab.window));
    CHECK_OK(sonde_region_create(&lab.sonde, &layout));
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        CHECK_OK(sonde_fifo_open(&lab.fifo[fifo], &lab.sonde, fifo));
    }
    tb_control_max_delay(4);
}

void lab_begin(void) {
    lab_begin_with(16);
}

void lab_trace(unsigned per_mille) {
    struct sonde_filter filter;
    sonde_filter_all(&lab.sonde, &filter);
    CHECK_OK(sonde_trace_set_filter(&lab.sonde, &filter));
    CHECK_OK(sonde_trace_start(&lab.sonde));
    if (per_mille != 0) {
        tb_drive_traffic(
            &(struct tb_traffic){.per_mille = per_mille, .categories = 2, .max_length = 8});
    }
}

void lab_hurry(void) {
    tb_control_max_delay(0);
    *tb_memory_profile() = tb_memory_fixed(0);
}

unsigned lab_trials(unsigned cycles, unsigned sweeps) {
    return 2 + (unsigned)tb_scaled(cycles) / (sweeps * (lab.sweep + 16));
}

unsigned lab_pick(unsigned trial) {
    return trial < 2 ? trial * lab.last : tb_below(lab.counters);
}

// An external time reaches time_out a cycle late.
uint64_t lab_time_of(uint64_t cycle) {
    return tb_outputs()->time_out + 1 + tb_params()->external_time + cycle - tb_now();
}

uint64_t lab_time(void) {
    return lab_time_of(tb_now());
}

uint32_t lab_checksum_step(uint32_t s) {
    s ^= s << 13;
    s ^= s >> 17;
    return s ^ (s << 5);
}

uint32_t lab_checksum(uint32_t seed, const uint32_t *words, unsigned count) {
    uint32_t sum = seed;
    for (unsigned i = 0; i < count; i++) {
        sum = lab_checksum_step(sum ^ words[i]);
    }
    return sum;
}

uint32_t lab_record_bytes(unsigned counters) {
    return 32 + 8 * (counters + counters % 2);
}

uint32_t *lab_words(uint64_t address, uint64_t bytes) {
    return tb_memory_at(address, bytes);
}

struct tb_access lab_access(bool write, uint32_t address, uint32_t data) {
    static const struct tb_access_delays none;
    struct tb_access access = {
        .write = write, .address = address, .data = data, .strobes = 0xF, .delays = &none};
    tb_access(&access);
    CHECK_EQ(access.response, TB_OKAY);
    return access;
}

void lab_post_words(unsigned fifo, const uint32_t *words) {
    CHECK_OK(sonde_inject_words(&lab.fifo[fifo], words, 8));
}

// Copies and loads ignore the rest of their slot, so it is junk.
static void post(unsigned index, const struct sonde_packet *packet) {
    struct sonde_fifo *fifo = &lab.fifo[index];
    uint64_t slot = fifo->address + 32 * (uint64_t)(fifo->submitted & fifo->slot_mask);
    tb_random_fill(lab_words(slot + 16, 16), 16);
    CHECK_OK(sonde_inject(fifo, packet));
}

void lab_post_copy(unsigned fifo, struct sonde_transfer copy) {
    struct sonde_packet packet;
    CHECK_OK(sonde_prepare_copy(&lab.sonde, &copy, &packet));
    post(fifo, &packet);
}

void lab_post_load(unsigned fifo, struct sonde_transfer load) {
    struct sonde_packet packet;
    CHECK_OK(sonde_prepare_load(&lab.sonde, &load, &packet));
    post(fifo, &packet);
}

void lab_read(uint64_t address, struct lab_record *record) {
    CHECK_OK(
        sonde_snapshot_read(&lab.sonde, address, &record->head, record->value, LAB_MAX_COUNTERS));
}

// Each FIFO's own memory, near the end of the scratch memory.
static uint64_t private_memory(unsigned fifo) {
    return lab.window_end - (uint64_t)(fifo + 2) * PRIVATE_BYTES + 16 * (uint64_t)tb_below(256);
}

const struct lab_record *lab_copy(unsigned fifo, unsigned first, unsigned count, uint32_t options) {
    static struct lab_record records[8];
    struct lab_record *record = &records[fifo];
    struct sonde_transfer copy = {first, count, private_memory(fifo), options,
                                  (uint16_t)tb_random()};
    uint64_t before = lab_time();
    lab_post_copy(fifo, copy);
    CHECK_OK(sonde_fifo_wait(&lab.fifo[fifo]));
    lab_read(copy.address, record);
    CHECK_RANGE(record->head.time, before, lab_time());
    CHECK_EQ(record->head.sequence, (lab.fifo[fifo].submitted - 1) & 0xFFFF);
    CHECK_EQ(record->head.first, first);
    CHECK_EQ(record->head.count, count);
    CHECK_EQ(record->head.tag, copy.tag);
    CHECK_EQ(record->head.fifo, fifo);
    CHECK_EQ(record->head.cleared, (options & SONDE_WITH_CLEAR) != 0);
    CHECK(!record->head.sampled && record->head.missed == 0);
    return record;
}

void lab_load(unsigned fifo, unsigned first, unsigned count, const uint64_t *values) {
    struct sonde_transfer load = {.first = first, .count = count, .address = private_memory(fifo)};
    CHECK_OK(sonde_values_write(&lab.sonde, load.address, values, count));
    lab_post_load(fifo, load);
    CHECK_OK(sonde_fifo_wait(&lab.fifo[fifo]));
}

uint64_t lab_value(unsigned counter) {
    return lab_copy(0, counter, 1, 0)->value[0];
}

struct sonde_area lab_ring(uint64_t address, unsigned counters, unsigned slots) {
    return (struct sonde_area){.use = SONDE_FOR_SAMPLES,
                               .slots = slots,
                               .counters = counters,
                               .stride = lab_record_bytes(counters),
                               .address = address};
}

void lab_sum(unsigned counter) {
    CHECK_OK(sonde_counter_configure(&lab.sonde, counter, 0, SONDE_MODE_SUM));
    CHECK_OK(sonde_counters_start(&lab.sonde));
}

void lab_set(unsigned counter, unsigned value) {
    if (lab.plain) {
        lab_sum(counter);
        lab_add(counter, value);
    } else {
        CHECK_OK(sonde_counter_load(&lab.sonde, counter, value));
    }
}

void lab_add(unsigned counter, unsigned cycles) {
    unsigned line = counter * tb_params()->events_per_counter;
    if (cycles != 0) {
        tb_set_line(line, 1);
        tb_wait(cycles);
        tb_set_line(line, 0);
    }
}
