#include "tb.h"

#include <string.h>

enum { DEFAULT_REGION_BYTES = 64 << 20, BLOCK_BYTES = 4096 };

static uint32_t register_read(void *unused, uint32_t offset) {
    (void)unused;
    return tb_read(offset);
}

static void register_write(void *unused, uint32_t offset, uint32_t value) {
    (void)unused;
    tb_write(offset, value);
}

static uint32_t memory_read(void *unused, uint64_t address) {
    (void)unused;
    uint32_t word;
    memcpy(&word, tb_memory_at(address, sizeof word), sizeof word);
    return word;
}

static void memory_write(void *unused, uint64_t address, uint32_t word) {
    (void)unused;
    memcpy(tb_memory_at(address, sizeof word), &word, sizeof word);
}

const struct sonde_platform *tb_platform(void) {
    static const struct sonde_platform platform = {.register_read = register_read,
                                                   .register_write = register_write,
                                                   .memory_read = memory_read,
                                                   .memory_write = memory_write};
    return &platform;
}

static bool is_chosen;
static enum sonde_format chosen;

void tb_choose_format(enum sonde_format format) {
    is_chosen = true;
    chosen = format;
}

static enum sonde_format format_named(const char *name) {
    if (strcmp(name, "1") == 0) {
        return SONDE_FORMAT_1;
    }
    if (strcmp(name, "2") == 0) {
        return SONDE_FORMAT_2;
    }
    if (strcmp(name, "uncompressed") == 0) {
        return SONDE_FORMAT_2_UNCOMPRESSED;
    }
    tb_refuse("FORMAT is 1, 2 or uncompressed.");
}

void tb_init(struct sonde *sonde) {
    CHECK_OK(sonde_init(sonde, tb_platform()));
    if (is_chosen || tb_option("FORMAT") != NULL) {
        CHECK_OK(
            sonde_choose_format(sonde, is_chosen ? chosen : format_named(tb_option("FORMAT"))));
    }
}

uint64_t tb_lowest_address(void) {
    return (uint64_t)tb_params()->fixed_window_first * BLOCK_BYTES;
}

unsigned tb_address_bits(void) {
    unsigned pages = tb_params()->fixed_window_pages;
    return pages != 0 ? (unsigned)__builtin_ctz(pages * BLOCK_BYTES) : tb_params()->axi_addr_width;
}

uint64_t tb_region_address(void) {
    if (tb_params()->fixed_window_pages != 0) {
        return tb_lowest_address();
    }
    // Just below a power of two, so that pointers carry far as they cross the region.
    return ((uint64_t)3 << (tb_params()->axi_addr_width - 2)) - (uint64_t)2 * BLOCK_BYTES;
}

static void permit(uint64_t address, uint64_t bytes, unsigned accesses) {
    if (bytes > 0) {
        tb_memory_permit(address, bytes, accesses);
    }
}

void tb_open(struct sonde *sonde, struct sonde_layout *layout) {
    layout->address = layout->address != 0 ? layout->address : tb_region_address();
    if (layout->bytes == 0) {
        uint64_t room = tb_lowest_address() +
                        (uint64_t)tb_params()->fixed_window_pages * BLOCK_BYTES - layout->address;
        layout->bytes = tb_params()->fixed_window_pages != 0 && room < DEFAULT_REGION_BYTES
                            ? room
                            : DEFAULT_REGION_BYTES;
    }
    if (!tb_memory_is_mapped(layout->address, layout->bytes)) {
        tb_memory_map(layout->address, layout->bytes);
    }
    tb_init(sonde);
    CHECK_OK(sonde_window_set(sonde, layout->address, layout->bytes));
    CHECK_OK(sonde_region_create(sonde, layout));
    tb_permit(sonde, layout);
}

void tb_permit(const struct sonde *sonde, const struct sonde_layout *layout) {
    const struct sonde_region *region = &sonde->region;
    permit(layout->address, layout->bytes, TB_NO_ACCESS);
    permit(region->fifo_address, region->address + region->bytes - region->fifo_address, TB_READS);
    permit(region->trace_address, (uint64_t)region->trace_blocks * BLOCK_BYTES, TB_WRITES);
    uint64_t final_report = region->final_report ? 32 + 32 * tb_params()->trace_sources : 0;
    permit(region->trace_address - final_report, final_report, TB_WRITES);
    for (uint32_t i = 0; i < layout->area_count; i++) {
        const struct sonde_area *area = &layout->areas[i];
        permit(area->address, (uint64_t)area->slots * area->stride, TB_READS | TB_WRITES);
    }
}

void tb_save_capture(const struct sonde *sonde) {
    if (tb_option("CAPTURE") != NULL) {
        tb_memory_save(tb_option("CAPTURE"), sonde->region.address, sonde->region.bytes);
    }
}

void tb_check_error(const char *file, int line, const char *call, enum sonde_error error,
                    enum sonde_error wanted) {
    if (error != wanted) {
        tb_fail_at(file, line, "%s gave \"%s\", not \"%s\"", call, sonde_error_text(error),
                   sonde_error_text(wanted));
    }
}
