// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
// Lays out the capture region and writes its header (docs/format.md).
#include "sonde_io.h"

// Less than this cannot spare a page for the header, which then lies just below the ring.
enum { SMALL_MEMORY_BYTES = 2 * PAGE_BYTES };

// Offsets from the start of the region.
struct plan {
    uint64_t fifos, areas, trace, end;
    uint32_t header_bytes, blocks, first_block;
    bool final_report;
};

struct header_writer {
    const struct sonde *sonde;
    uint32_t offset, sum;
};

static uint64_t round_up(uint64_t value, uint32_t power_of_two) {
    return (value + power_of_two - 1) & ~(uint64_t)(power_of_two - 1);
}

// The next offset in the region whose bus address is a multiple.
static uint64_t align(const struct sonde_layout *layout, uint64_t offset, uint32_t power_of_two) {
    uint32_t skew = (uint32_t)layout->address % PAGE_BYTES;
    return round_up(skew + offset, power_of_two) - skew;
}

static uint64_t area_bytes(const struct sonde_area *area) {
    return round_up(sonde_io_multiply(record_bytes(area->counters), area->slots), LINE_BYTES);
}

uint32_t sonde_io_fifo_spacing(uint32_t slots) {
    uint32_t bytes = slots * SONDE_INJECTION_BYTES;
    return bytes < LINE_BYTES ? LINE_BYTES : bytes;
}

static enum sonde_error check_area(const struct sonde *sonde, const struct sonde_area *area) {
    if (area->use != SONDE_FOR_COPIES && area->use != SONDE_FOR_SAMPLES) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (area->counters == 0 || area->counters > sonde->parameter[SONDE_PARAM_COUNTERS]) {
        return SONDE_ERROR_BAD_RANGE;
    }
    if (area->slots == 0 || (area->use == SONDE_FOR_SAMPLES && area->slots > MAX_SAMPLE_SLOTS)) {
        return SONDE_ERROR_BAD_RING;
    }
    return SONDE_OK;
}

static bool rings_are_possible(const struct sonde_layout *layout) {
    uint32_t slots = layout->fifo_slots;
    // In a recorder of one block, the last packet could overwrite its own beginning.
    uint32_t fewest_blocks = layout->recorder ? 2 : 0;
    return slots <= MAX_FIFO_SLOTS && (slots & (slots - 1)) == 0 &&
           layout->trace_blocks >= fewest_blocks &&
           layout->trace_blocks <= SONDE_TRACE_BLOCKS_VALUE_MASK &&
           (layout->trace_first_block == 0 || layout->trace_first_block < layout->trace_blocks);
}

enum sonde_error sonde_io_check_memory(const struct sonde *sonde,
                                       const struct sonde_layout *layout) {
    bool by_pointer = sonde->platform.memory_read == NULL;
    if (by_pointer && layout->memory == NULL) {
        return SONDE_ERROR_ARGUMENT;
    }
    uint32_t alignment = layout->bytes < SMALL_MEMORY_BYTES ? LINE_BYTES : PAGE_BYTES;
    if ((layout->address & (alignment - 1)) != 0 ||
        (by_pointer && (uintptr_t)layout->memory % 4 != 0)) {
        return SONDE_ERROR_BAD_ALIGNMENT;
    }
    return SONDE_OK;
}

static enum sonde_error check_layout(const struct sonde *sonde, const struct sonde_layout *layout) {
    if (layout->area_count > SONDE_MAX_AREAS ||
        (layout->area_count != 0 && layout->areas == NULL)) {
        return SONDE_ERROR_ARGUMENT;
    }
    enum sonde_error error = sonde_io_check_memory(sonde, layout);
    if (error != SONDE_OK) {
        return error;
    }
    if ((!has_counters(sonde) && (layout->fifo_slots != 0 || layout->area_count != 0)) ||
        (!has_trace(sonde) && layout->trace_blocks != 0) ||
        (layout->recorder && !has_feature(sonde, SONDE_FEATURES_RECORDER_MASK))) {
        return SONDE_ERROR_ABSENT;
    }
    error = rings_are_possible(layout) ? SONDE_OK : SONDE_ERROR_BAD_RING;
    for (uint32_t i = 0; i < layout->area_count && error == SONDE_OK; i++) {
        error = check_area(sonde, &layout->areas[i]);
    }
    return error;
}

// In format 1, block numbers that are a lap apart must differ in bits 11:2, or a packet's header
// could undo the difference in its checksum. docs/format.md has the reason.
static uint32_t safe_ring_blocks(uint32_t blocks) {
    uint32_t excess = (blocks + 4) % 4096;
    return blocks > 4 && excess < 8 ? blocks - excess : blocks;
}

static uint32_t next_format(const struct sonde *sonde) {
    bool has_2 = (sonde->features & SONDE_FEATURES_FORMAT_2_MASK) != 0;
    return has_2 && sonde->choice != SONDE_FORMAT_1 ? 2 : 1;
}

// Places everything as that format would have it.
static enum sonde_error make_plan(const struct sonde *sonde, const struct sonde_layout *layout,
                                  uint32_t format, struct plan *plan) {
    uint32_t spacing = sonde_io_fifo_spacing(layout->fifo_slots);
    uint32_t fifos = layout->fifo_slots != 0 ? fifo_count(sonde) : 0;
    plan->header_bytes =
        SONDE_HEADER_BYTES + (uint32_t)sonde_io_multiply(SONDE_AREA_BYTES, layout->area_count) + 4;
    plan->fifos = align(layout, plan->header_bytes + counter_table_bytes(sonde), spacing);
    plan->areas = plan->fifos + sonde_io_multiply(spacing, fifos);
    plan->end = plan->areas;
    for (uint32_t i = 0; i < layout->area_count; i++) {
        plan->end += area_bytes(&layout->areas[i]);
    }
    plan->trace = 0;
    plan->blocks = format == 1 ? safe_ring_blocks(layout->trace_blocks) : layout->trace_blocks;
    plan->final_report = format != 1 && layout->trace_blocks != 0 && !layout->recorder;
    plan->first_block = layout->trace_first_block < plan->blocks ? layout->trace_first_block : 0;
    if (layout->trace_blocks != 0) {
        plan->trace =
            align(layout, plan->end + (plan->final_report ? report_bytes(sonde) : 0), PAGE_BYTES);
        plan->end = plan->trace + blocks_to_bytes(plan->blocks);
    }
    bool beyond_pointers = sonde->platform.memory_read == NULL && (size_t)plan->end != plan->end;
    if (plan->end > layout->bytes || beyond_pointers) {
        return SONDE_ERROR_NO_SPACE;
    }
    return sonde_io_in_window(sonde, layout->address, plan->end) ? SONDE_OK
                                                                 : SONDE_ERROR_BAD_ADDRESS;
}

static bool is_busy(const struct sonde *sonde) {
    for (uint32_t fifo = 0; fifo < fifo_count(sonde); fifo++) {
        if (fifo_is_busy(sonde, fifo)) {
            return true;
        }
    }
    return has_trace(sonde) && trace_is_busy(sonde);
}

// The checksum is linear, so related run ids could let stale packets pass. The addition between
// the rounds makes each bit of the result depend on every bit of the input, not linearly.
static uint32_t mix(uint32_t state, uint32_t input) {
    state ^= input;
    for (int round = 0; round < 4; round++) {
        state = sonde_io_checksum(state + 0x9E3779B9U, 0);
    }
    return state;
}

// The old header takes part because a reset repeats both the register and the time.
static uint32_t new_run_id(const struct sonde *sonde, uint32_t entropy) {
    uint64_t old_address = sonde->region.address + SONDE_HEADER_RUN_ID;
    sonde_io_refresh(sonde, old_address, 4);
    uint32_t in_memory = sonde_io_load(sonde, old_address);
    uint32_t in_register = sonde_io_read(sonde, SONDE_RUN_ID);
    uint64_t time = sonde_time(sonde);
    uint32_t id = mix(mix(mix(0, in_memory), in_register), entropy);
    id = mix(mix(id, (uint32_t)time), (uint32_t)(time >> 32));
    // Under a seed of 0, zeroed memory would have a valid checksum.
    while (id == 0 || id == in_memory || id == in_register) {
        id++;
    }
    return id;
}

static void put(struct header_writer *writer, uint32_t word) {
    sonde_io_store(writer->sonde, writer->sonde->region.address + writer->offset, word);
    writer->sum = sonde_io_checksum(writer->sum, word);
    writer->offset += 4;
}

static void put_wide(struct header_writer *writer, uint64_t value) {
    put(writer, (uint32_t)value);
    put(writer, (uint32_t)(value >> 32));
}

static void pad_to(struct header_writer *writer, uint32_t offset) {
    while (writer->offset < offset) {
        put(writer, 0);
    }
}

static uint32_t table_entry(uint32_t fields) {
    return fields | AS_FIELD(~fields, SONDE_COUNTER_ENTRY_CHECK);
}

static uint32_t format_word(const struct sonde_region *region) {
    return region->format | AS_FIELD(region->recorder, SONDE_HEADER_FORMAT_RECORDER) |
           AS_FIELD(region->compressed, SONDE_HEADER_FORMAT_COMPRESSED) |
           AS_FIELD(region->final_report, SONDE_HEADER_FORMAT_FINAL_REPORT);
}

static void write_header(const struct sonde *sonde, const struct sonde_layout *layout,
                         const struct plan *plan) {
    struct header_writer writer = {sonde, 0, SONDE_HEADER_SEED};
    put(&writer, SONDE_HEADER_SIGNATURE_LO_VALUE);
    put(&writer, SONDE_HEADER_SIGNATURE_HI_VALUE);
    put(&writer, format_word(&sonde->region));
    put(&writer, plan->header_bytes);
    put(&writer, sonde->region.run_id);
    put(&writer, sonde->version);
    put_wide(&writer, layout->timebase_hz);
    put_wide(&writer, plan->end);
    put_wide(&writer, layout->address);
    for (uint32_t i = 0; i < SONDE_PARAMS; i += 2) {
        uint32_t next = i + 1 < SONDE_PARAMS ? sonde->parameter[i + 1] : layout->area_count;
        put(&writer, sonde->parameter[i] | (next << 16));
    }
    put(&writer, plan->blocks);
    put_wide(&writer, plan->trace);
    put(&writer, plan->first_block);
    pad_to(&writer, SONDE_HEADER_FEATURES);
    put(&writer, sonde->region.format == 1 ? 0 : sonde->features);
    pad_to(&writer, SONDE_HEADER_BYTES);
    const struct sonde_area *area = layout->areas;
    for (uint32_t i = 0; i < layout->area_count; i++, area++) {
        put_wide(&writer, area->address - layout->address);
        put(&writer, area->slots);
        put(&writer, area->stride);
        put(&writer, area->use);
        put(&writer, 0);
    }
    put(&writer, writer.sum);
    for (uint32_t c = 0; c < sonde->parameter[SONDE_PARAM_COUNTERS]; c++) {
        put(&writer, table_entry(sonde_io_read(sonde, counter_register(c, SONDE_COUNTER_CONFIG))));
    }
}

// A stopped counter has counted nothing under its new setting, so memory may lag until the start.
// That matters where each cleaning flushes the whole cache.
static bool table_may_wait(const struct sonde *sonde) {
    return sonde->platform.cache_clean != NULL && sonde->region.bytes != 0 && has_counters(sonde) &&
           sonde_io_read(sonde, SONDE_COUNTER_CONTROL) == 0;
}

// Whether a record of this run may hold counts under the setting that the entry has. Creating the
// region zeroes each FIFO's base, so only one that was opened since has any.
static bool may_be_recorded(const struct sonde *sonde, uint32_t entry) {
    bool was_counting = FIELD_OF(entry, SONDE_COUNTER_CONFIG_MODE) != SONDE_COUNTER_MODE_OFF;
    for (uint32_t fifo = 0; fifo < fifo_count(sonde); fifo++) {
        if (sonde_io_read_pair(sonde, fifo_register(fifo, SONDE_FIFO_BASE_LO)) != 0 &&
            (was_counting || sonde_io_read(sonde, fifo_register(fifo, SONDE_FIFO_DONE)) != 0)) {
            return true;
        }
    }
    return false;
}

// No record tells of a change after the last one, so in format 2 the table does.
static uint32_t changed_flag(const struct sonde *sonde, uint32_t entry, uint32_t config) {
    bool is_new = FIELD_OF(entry, SONDE_COUNTER_ENTRY_CONFIG) != config;
    return is_new && may_be_recorded(sonde, entry) ? SONDE_COUNTER_ENTRY_CHANGED_MASK
                                                   : entry & SONDE_COUNTER_ENTRY_CHANGED_MASK;
}

void sonde_io_table_set(const struct sonde *sonde, uint32_t counter, uint32_t config) {
    if (sonde->region.bytes == 0) {
        return;
    }
    uint64_t entry = sonde->region.address + (sonde->region.header_bytes + (4 * counter));
    if (sonde->region.format != 1) {
        sonde_io_barrier(sonde);
        config |= changed_flag(sonde, sonde_io_load(sonde, entry), config);
    }
    sonde_io_store(sonde, entry, table_entry(config));
    if (!table_may_wait(sonde)) {
        sonde_io_publish(sonde, entry, 4);
    }
}

void sonde_io_table_publish(const struct sonde *sonde) {
    if (table_may_wait(sonde)) {
        sonde_io_publish(sonde, sonde->region.address + sonde->region.header_bytes,
                         counter_table_bytes(sonde));
    }
}

static void clear_trace(const struct sonde *sonde) {
    const struct sonde_region *region = &sonde->region;
    uint32_t limits = sonde_io_read(sonde, SONDE_TRACE_MODE) &
                      (SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK | SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK);
    sonde_io_write(sonde, SONDE_TRACE_MODE,
                   limits | AS_FIELD(region->recorder, SONDE_TRACE_MODE_RECORDER) |
                       AS_FIELD(region->final_report, SONDE_TRACE_MODE_FINAL_REPORT));
    sonde_io_write_pair(sonde, SONDE_TRACE_BASE_LO, region->trace_address);
    sonde_io_write(sonde, SONDE_TRACE_BLOCKS, region->trace_blocks);
    sonde_io_write(sonde, SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_CLEAR_MASK);
    sonde_io_write(sonde, SONDE_TRACE_INDEX, region->trace_first_block);
    sonde_io_take(sonde, SONDE_TRACE_FLAGS);
}

// After RUN_ID, which selects format 1.
static void select_format_2(const struct sonde *sonde) {
    sonde_io_write(sonde, SONDE_FORMAT,
                   AS_FIELD(2, SONDE_FORMAT_VERSION) |
                       AS_FIELD(sonde->region.compressed, SONDE_FORMAT_COMPRESS));
    for (uint32_t fifo = 0; fifo < fifo_count(sonde); fifo++) {
        sonde_io_write_pair(sonde, fifo_register(fifo, SONDE_FIFO_BASE_LO), 0);
    }
}

static void adopt(struct sonde *sonde, const struct sonde_layout *layout, const struct plan *plan) {
    struct sonde_region *region = &sonde->region;
    region->format = next_format(sonde);
    region->compressed = region->format != 1 && sonde->choice != SONDE_FORMAT_2_UNCOMPRESSED &&
                         (sonde->features & SONDE_FEATURES_COMPRESS_MASK) != 0;
    region->final_report = plan->final_report;
    region->notes_bytes = 0;
    region->bytes_on_offer = layout->bytes;
    region->address = layout->address;
    region->bytes = plan->end;
    region->fifo_address = layout->address + plan->fifos;
    region->trace_address = layout->address + plan->trace;
    region->memory = layout->memory;
    region->header_bytes = plan->header_bytes;
    region->fifo_slots = layout->fifo_slots;
    region->trace_blocks = plan->blocks;
    region->trace_first_block = plan->first_block;
    region->recorder = layout->recorder;

    uint64_t address = layout->address + plan->areas;
    struct sonde_area *area = layout->areas;
    for (uint32_t i = 0; i < layout->area_count; i++, area++) {
        area->index = i;
        area->stride = record_bytes(area->counters);
        area->address = address;
        address += area_bytes(area);
    }
}

enum sonde_error sonde_choose_format(struct sonde *sonde, enum sonde_format format) {
    if ((uint32_t)format > SONDE_FORMAT_2_UNCOMPRESSED) {
        return SONDE_ERROR_ARGUMENT;
    }
    uint32_t needed =
        format == SONDE_FORMAT_1 ? SONDE_FEATURES_FORMAT_1_MASK : SONDE_FEATURES_FORMAT_2_MASK;
    if (format != SONDE_FORMAT_BEST && (sonde->features & needed) == 0) {
        return SONDE_ERROR_ABSENT;
    }
    sonde->choice = format;
    return SONDE_OK;
}

enum sonde_error sonde_region_create(struct sonde *sonde, const struct sonde_layout *layout) {
    struct plan plan;
    enum sonde_error error = check_layout(sonde, layout);
    if (error != SONDE_OK) {
        return error;
    }
    error = make_plan(sonde, layout, next_format(sonde), &plan);
    if (error != SONDE_OK && sonde->choice == SONDE_FORMAT_BEST) {
        // Memory that was sized for format 1 must do, so the final report may have to go.
        error = make_plan(sonde, layout, 1, &plan);
    }
    if (error != SONDE_OK) {
        return error;
    }
    if (is_busy(sonde)) {
        return SONDE_ERROR_BUSY;
    }
    adopt(sonde, layout, &plan);
    sonde->region.run_id = new_run_id(sonde, layout->entropy);
    write_header(sonde, layout, &plan);
    // All of it: a dirty line from the memory's earlier use could be evicted over Sonde's data.
    sonde_io_publish(sonde, sonde->region.address, sonde->region.bytes);
    sonde_io_write(sonde, SONDE_RUN_ID, sonde->region.run_id);
    if (sonde->region.format != 1) {
        select_format_2(sonde);
    }
    if (has_trace(sonde)) {
        clear_trace(sonde);
    }
    return SONDE_OK;
}

uint64_t sonde_area_slot(const struct sonde_area *area, uint32_t slot) {
    return slot < area->slots ? area->address + sonde_io_multiply(area->stride, slot) : UINT64_MAX;
}
