// Software that ignores the manual. It must not hang Sonde, or send it outside its window.
#include "actors.h"
#include "episode.h"

enum { PAGE = 4096, CONTROL_SPACE = 1 << 17 };

static uint32_t stray_address(void) {
    static const uint32_t pages[] = {SONDE_ID, SONDE_TRACE_COMMAND, SONDE_COUNTER_CONTROL,
                                     SONDE_FIFO};
    return tb_chance(1, 6) ? tb_below(CONTROL_SPACE) : pages[tb_below(4)] + tb_below(0xD0);
}

// None of this changes a setting: reads anywhere, and writes that lack a strobe.
void stray_access_core(void *unused) {
    (void)unused;
    for (; episode_goes_on(); episode_pause(random_scale(400))) {
        struct sonde_bus_error error;
        struct tb_access access = {.write = tb_chance(1, 4),
                                   .address = stray_address(),
                                   .data = (uint32_t)tb_random(),
                                   .strobes = (uint8_t)tb_below(15)};
        tb_access(&access);
        CHECK(!access.write || access.response == (access.strobes == 0 ? TB_OKAY : TB_SLVERR));
        if (tb_chance(1, 2) && sonde_bus_error_take(&episode.sonde, &error)) {
            CHECK(episode.bus_errors || episode.nonsense);
        }
    }
}

static void write_address(uint32_t low_register, uint64_t address) {
    tb_try_write(low_register, (uint32_t)address);
    tb_try_write(low_register + 4, (uint32_t)(address >> 32));
}

static void move_window(void) {
    const struct sonde_layout *layout = &episode.layout;
    uint32_t pages = (uint32_t)(episode.sonde.region.bytes / PAGE) + 1;
    uint64_t first = layout->address + (tb_chance(2, 3) ? 0 : (uint64_t)PAGE * tb_below(pages));
    uint64_t last = tb_chance(1, 2) ? layout->address + layout->bytes - PAGE
                                    : layout->address + (uint64_t)PAGE * tb_below(pages);
    tb_write(SONDE_WINDOW_CONTROL, 0);
    episode_pause(random_scale(200));
    write_address(SONDE_WINDOW_FIRST_LO, first);
    write_address(SONDE_WINDOW_LAST_LO, last);
    tb_write(SONDE_WINDOW_CONTROL, SONDE_WINDOW_CONTROL_ENABLE_MASK);
}

// Rings stay clear of the FIFOs and areas, or the scoreboard could not tell whose a burst is.
static void misplace_ring(void) {
    // At the end of a fixed window a ring would wrap onto them, so there it stays short of that.
    uint64_t margin = tb_params()->fixed_window_pages != 0 ? 128 * PAGE : 0;
    uint64_t end = episode.layout.address + episode.layout.bytes - margin;
    tb_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_ABORT_MASK);
    while (episode_goes_on() && tb_try_write(SONDE_TRACE_MODE, tb_below(8)) != TB_OKAY) {
        episode_pause(20);
    }
    if (tb_chance(1, 2)) {
        tb_try_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_CLEAR_MASK);
    }
    tb_try_write(SONDE_TRACE_BLOCKS, random_scale(40) - 1);
    tb_try_write(SONDE_TRACE_INDEX, random_scale(UINT32_MAX) - 1);
    tb_try_write(SONDE_TRACE_POST_BYTES, random_scale(UINT32_MAX));
    tb_try_write(SONDE_TRACE_POST_CYCLES, random_scale(UINT32_MAX));
    if (tb_chance(1, 2)) {
        tb_try_write(SONDE_TRACE_BASE_LO, (uint32_t)end - PAGE * tb_below(4) + tb_below(PAGE));
        tb_try_write(SONDE_TRACE_BASE_HI, (uint32_t)(end >> 32));
    }
    tb_try_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_START_MASK);
}

static void upset_trace(void) {
    switch (tb_below(4)) {
    case 0:
        tb_write(SONDE_TRACE_TAIL, random_scale(UINT32_MAX) - 1);
        break;
    case 1:
        tb_write(SONDE_TRACE_WATERMARK, random_scale(UINT32_MAX));
        tb_write(SONDE_TRACE_AGE, random_scale(UINT32_MAX));
        break;
    case 2:
        tb_try_write(SONDE_TRACE_COMMAND, 1U << tb_below(8));
        break;
    default:
        misplace_ring();
        break;
    }
}

void nonsense_core(void *unused) {
    (void)unused;
    bool moves_window = tb_chance(1, 2) && tb_params()->fixed_window_pages == 0;
    tb_memory_permit(episode.layout.address, episode.layout.bytes, TB_READS | TB_WRITES);
    for (; episode_goes_on(); episode_pause(random_scale(1500))) {
        if (moves_window && tb_chance(1, 4)) {
            move_window();
        } else if (tb_params()->trace_sources != 0) {
            upset_trace();
        }
    }
}
