// Lays out the capture region and writes its header (docs/format.md).
#include "sonde_io.h"

enum { FORMAT_VERSION = 1, HEADER_RECORDER = 1 << 17 };

// Offsets from the start of the region.
struct plan {
    uint64_t fifos, areas, trace, end;
    uint32_t header_bytes, blocks, first_block;
};

struct header_writer {
    const struct sonde *sonde;
    uint32_t offset, sum;
};

static uint64_t round_up(uint64_t value, uint32_t power_of_two) {
    return (value + power_of_two - 1) & ~(uint64_t)(power_of_two - 1);
}

static uint64_t area_bytes(const struct sonde_area *area) {
    return round_up(sonde_io_multiply(record_bytes(area->counters), area->slots), LINE_BYTES);
}

uint32_t sonde_io_fifo_spacing(uint32_t slots) {
    uint32_t bytes = slots << PACKET_SHIFT;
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
    if (layout->address % PAGE_BYTES != 0 || (by_pointer && (uintptr_t)layout->memory % 4 != 0)) {
        return SONDE_ERROR_BAD_ALIGNMENT;
    }
    return SONDE_OK;
}

static enum sonde_error check_layout(const struct sonde *sonde, const struct sonde_layout *layout) {
    if (layout->area_count > MAX_AREAS || (layout->area_count != 0 && layout->areas == NULL)) {
        return SONDE_ERROR_ARGUMENT;
    }
    enum sonde_error error = sonde_io_check_memory(sonde, layout);
    if (error != SONDE_OK) {
        return error;
    }
    if ((!has_counters(sonde) && (layout->fifo_slots != 0 || layout->area_count != 0)) ||
        (!has_trace(sonde) && layout->trace_blocks != 0)) {
        return SONDE_ERROR_ABSENT;
    }
    error = rings_are_possible(layout) ? SONDE_OK : SONDE_ERROR_BAD_RING;
    for (uint32_t i = 0; i < layout->area_count && error == SONDE_OK; i++) {
        error = check_area(sonde, &layout->areas[i]);
    }
    return error;
}

// Block numbers that are a lap apart must differ in bits 11:2, or a packet's header could undo the
// difference in its checksum. docs/format.md has the reason.
static uint32_t safe_ring_blocks(uint32_t blocks) {
    uint32_t excess = (blocks + 4) % 4096;
    return blocks > 4 && excess < 8 ? blocks - excess : blocks;
}

static enum sonde_error make_plan(const struct sonde *sonde, const struct sonde_layout *layout,
                                  struct plan *plan) {
    uint32_t spacing = sonde_io_fifo_spacing(layout->fifo_slots);
    uint32_t fifos = layout->fifo_slots != 0 ? fifo_count(sonde) : 0;
    plan->header_bytes =
        AREAS_OFFSET + (uint32_t)sonde_io_multiply(AREA_ENTRY_BYTES, layout->area_count) + 4;
    plan->fifos = round_up(plan->header_bytes + counter_table_bytes(sonde), spacing);
    plan->areas = plan->fifos + sonde_io_multiply(spacing, fifos);
    plan->end = plan->areas;
    for (uint32_t i = 0; i < layout->area_count; i++) {
        plan->end += area_bytes(&layout->areas[i]);
    }
    plan->trace = 0;
    plan->blocks = safe_ring_blocks(layout->trace_blocks);
    plan->first_block = layout->trace_first_block < plan->blocks ? layout->trace_first_block : 0;
    if (layout->trace_blocks != 0) {
        plan->trace = round_up(plan->end, PAGE_BYTES);
        plan->end = plan->trace + ((uint64_t)plan->blocks << PAGE_SHIFT);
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
    uint64_t old_address = sonde->region.address + RUN_ID_OFFSET;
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

static uint32_t table_entry(uint32_t config) {
    return (config & 0xFFFF) | (~config << 16);
}

static void write_header(const struct sonde *sonde, const struct sonde_layout *layout,
                         const struct plan *plan) {
    struct header_writer writer = {sonde, 0, HEADER_SEED};
    put_wide(&writer, HEADER_SIGNATURE);
    put(&writer, FORMAT_VERSION | (layout->recorder ? HEADER_RECORDER : 0));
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
    while (writer.offset < AREAS_OFFSET) {
        put(&writer, 0);
    }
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
static bool notes_wait(const struct sonde *sonde) {
    return sonde->platform.cache_clean != NULL && sonde->region.bytes != 0 && has_counters(sonde) &&
           sonde_io_read(sonde, SONDE_COUNTER_CONTROL) == 0;
}

void sonde_io_note_counter(const struct sonde *sonde, uint32_t counter, uint32_t config) {
    if (sonde->region.bytes != 0) {
        uint64_t entry = sonde->region.address + (sonde->region.header_bytes + (4 * counter));
        sonde_io_store(sonde, entry, table_entry(config));
        if (!notes_wait(sonde)) {
            sonde_io_publish(sonde, entry, 4);
        }
    }
}

void sonde_io_publish_notes(const struct sonde *sonde) {
    if (notes_wait(sonde)) {
        sonde_io_publish(sonde, sonde->region.address + sonde->region.header_bytes,
                         counter_table_bytes(sonde));
    }
}

static void clear_trace(const struct sonde *sonde) {
    const struct sonde_region *region = &sonde->region;
    uint32_t limits = sonde_io_read(sonde, SONDE_TRACE_MODE) & ~SONDE_TRACE_MODE_RECORDER_MASK;
    sonde_io_write(sonde, SONDE_TRACE_MODE,
                   limits | (region->recorder ? SONDE_TRACE_MODE_RECORDER_MASK : 0));
    sonde_io_write_pair(sonde, SONDE_TRACE_BASE_LO, region->trace_address);
    sonde_io_write(sonde, SONDE_TRACE_BLOCKS, region->trace_blocks);
    sonde_io_write(sonde, SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_CLEAR_MASK);
    sonde_io_write(sonde, SONDE_TRACE_INDEX, region->trace_first_block);
    sonde_io_take(sonde, SONDE_TRACE_FLAGS);
}

static void adopt(struct sonde_region *region, const struct sonde_layout *layout,
                  const struct plan *plan) {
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

enum sonde_error sonde_region_create(struct sonde *sonde, const struct sonde_layout *layout) {
    struct plan plan;
    enum sonde_error error = check_layout(sonde, layout);
    if (error == SONDE_OK) {
        error = make_plan(sonde, layout, &plan);
    }
    if (error != SONDE_OK) {
        return error;
    }
    if (is_busy(sonde)) {
        return SONDE_ERROR_BUSY;
    }
    adopt(&sonde->region, layout, &plan);
    sonde->region.run_id = new_run_id(sonde, layout->entropy);
    write_header(sonde, layout, &plan);
    // All of it: a dirty line from the memory's earlier use could be evicted over Sonde's data.
    sonde_io_publish(sonde, sonde->region.address, sonde->region.bytes);
    sonde_io_write(sonde, SONDE_RUN_ID, sonde->region.run_id);
    if (has_trace(sonde)) {
        clear_trace(sonde);
    }
    return SONDE_OK;
}

uint64_t sonde_area_slot(const struct sonde_area *area, uint32_t slot) {
    return slot < area->slots ? area->address + sonde_io_multiply(area->stride, slot) : UINT64_MAX;
}
