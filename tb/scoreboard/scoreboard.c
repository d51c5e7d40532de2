// Resets, time, and the order in which the parts see a cycle.
#include "sb_counters.h"
#include "sb_dma.h"
#include "sb_trace.h"

#include <stdlib.h>

// `idle` may be two cycles late, and an input takes as many to become work.
enum { IDLE_DELAY = 4 };

static struct scoreboard *first_opened;

void sb_write_address(const struct scoreboard *sb, uint64_t *address, bool high, uint32_t data,
                      uint32_t unit) {
    uint64_t upper = high ? data : *address >> 32;
    uint32_t lower = high ? (uint32_t)*address : data - data % unit;
    *address = sb_bus_address(sb, upper << 32 | lower);
}

static uint32_t checksum(uint32_t sum, const uint32_t *word, unsigned words) {
    for (unsigned i = 0; i < words; i++) {
        sum ^= word[i];
        sum ^= sum << 13;
        sum ^= sum >> 17;
        sum ^= sum << 5;
    }
    return sum;
}

static uint32_t place_of(uint64_t position) {
    return (uint32_t)(position / SB_PAGE) ^ (uint32_t)(position % SB_PAGE << 20);
}

static bool holds_in(const struct sb_run *run, struct sb_span place, const uint32_t *word,
                     unsigned words) {
    uint32_t seed = run->format_2 ? run->id : run->id ^ place_of(place.first);
    uint32_t seal = run->format_2 ? run->id ^ place_of(place.last) : 0;
    return word[words - 1] == (checksum(seed, word, words - 1) ^ seal);
}

const struct sb_run *sb_checksum_holds(const struct scoreboard *sb, struct sb_span place,
                                       const uint32_t *word, unsigned words) {
    return holds_in(&sb->run, place, word, words)           ? &sb->run
           : holds_in(&sb->earlier_run, place, word, words) ? &sb->earlier_run
                                                            : NULL;
}

static void select_format(struct scoreboard *sb, uint32_t format) {
    sb->run.format_2 = (format & 3) == 2;
    sb->run.compress = sb->run.format_2 && (format & 0x100) != 0 && sb->params.trace_compress != 0;
    sb_changes_restart(sb);
}

bool sb_is_absent(const struct scoreboard *sb, const struct sb_access *access) {
    uint32_t offset = access->address % SONDE_COUNTER_STRIDE;
    bool is_value = offset <= SONDE_COUNTER_VALUE_HI;
    return sb->params.plain_counters && access->address >= SONDE_COUNTER &&
           (is_value ? access->write
                     : offset != SONDE_COUNTER_CONFIG && offset < SONDE_COUNTER_CLEAR);
}

void sb_access(struct scoreboard *sb, const struct sb_access *access) {
    if (access->write && access->address == SONDE_RUN_ID) {
        sb->earlier_run = sb->run;
        sb->run.id = access->data;
        select_format(sb, sb->params.no_format_1 ? 2 : 1);
    } else if (access->write && access->address == SONDE_FORMAT) {
        select_format(sb, access->data);
    } else if (access->address < SONDE_TRACE_COMMAND) {
        sb_bus_access(sb, access);
    } else if (access->address < SONDE_COUNTER_CONTROL) {
        sb_trace_access(sb, access);
    } else if (access->address >= SONDE_FIFO && access->address < SONDE_COUNTER) {
        sb_dma_access(sb, access);
    } else if (sb_is_absent(sb, access)) {
        SB_REQUIRE(access->write || access->data == 0, "a plain counter has a threshold or flags");
    } else {
        sb_counters_access(sb, access);
        sb_changes_access(sb, access);
    }
}

static void open_parts(struct scoreboard *sb) {
    sb->run = sb->earlier_run = (struct sb_run){.format_2 = sb->params.no_format_1};
    sb->stirred = sb->cycle;
    sb->writing = NULL;
    sb_control_open(sb);
    sb_bus_open(sb);
    sb_counters_open(sb);
    sb_dma_open(sb);
    sb_trace_open(sb);
}

static void close_parts(struct scoreboard *sb) {
    sb_trace_close(sb);
    sb_dma_close(sb);
    sb_counters_close(sb);
    sb_bus_close(sb);
    sb_control_close(sb);
}

static void keep_time(struct scoreboard *sb, const struct tb_pins *pins) {
    bool external = sb->params.external_time != 0;
    uint64_t expected = sb->in_reset ? 0 : sb->time + !external;
    SB_REQUIRE(pins->out->time_out == expected || (external && sb->in_reset),
               "time_out is %" PRIu64 ", not %" PRIu64, pins->out->time_out, expected);
    sb->time = external ? pins->in->time_in : expected;
}

// `idle` says that all work is done, which both checks the parts and ends their doubts.
static void watch_idle(struct scoreboard *sb, bool idle) {
    if (!idle || sb->cycle <= sb->stirred + IDLE_DELAY) {
        sb->idle_checked = false;
    } else if (!sb->idle_checked) {
        sb->idle_checked = true;
        sb->earlier_run = sb->run;
        sb_bus_idle(sb);
        sb_dma_idle(sb);
        sb_trace_idle(sb);
    }
}

void scoreboard_observe(void *scoreboard, const struct tb_pins *pins) {
    struct scoreboard *sb = scoreboard;
    if (!pins->in->aresetn) {
        if (!sb->in_reset) {
            close_parts(sb);
        }
        sb->in_reset = true;
        return;
    }
    sb->cycle = pins->cycle;
    keep_time(sb, pins);
    if (sb->in_reset) {
        open_parts(sb);
        sb->in_reset = false;
    }
    sb_control_cycle(sb, pins);
    if (sb->params.counters != 0) {
        sb_counters_cycle(sb, pins->in);
        sb_dma_cycle(sb, pins->out);
    }
    if (sb->params.trace_sources != 0) {
        sb_trace_cycle(sb, pins);
    }
    sb_bus_cycle(sb, pins);
    watch_idle(sb, pins->out->idle);
}

struct scoreboard *scoreboard_open(const struct sonde_model_params *params) {
    struct scoreboard *sb = sb_allocate(1, sizeof *sb);
    sb->params = *params;
    sb->in_reset = true;
    if (first_opened == NULL) {
        first_opened = sb;
    }
    return sb;
}

void scoreboard_close(struct scoreboard *scoreboard) {
    if (!scoreboard->in_reset) {
        close_parts(scoreboard);
    }
    if (scoreboard == first_opened) {
        first_opened = NULL;
    }
    free(scoreboard);
}

struct scoreboard *scoreboard_main(void) {
    SB_REQUIRE(first_opened != NULL, "it is switched off, and this scenario needs it");
    return first_opened;
}

void scoreboard_skip_time(struct scoreboard *scoreboard, uint64_t cycles) {
    scoreboard->time += cycles;
}

void scoreboard_listen(struct scoreboard *scoreboard, struct scoreboard_listener listener) {
    scoreboard->listener = listener;
}

const struct scoreboard_totals *scoreboard_totals(const struct scoreboard *scoreboard) {
    return &scoreboard->totals;
}
