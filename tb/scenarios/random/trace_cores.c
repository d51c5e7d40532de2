// Software that steers and drains the trace.
#include "actors.h"
#include "dump.h"
#include "episode.h"

// Mostly ones, so that most events still pass.
static uint32_t random_mask(void) {
    uint64_t bits = tb_random();
    return tb_chance(1, 2) ? UINT32_MAX : (uint32_t)(bits | bits >> 32);
}

static uint32_t random_drop_mask(void) {
    return tb_chance(1, 3) ? 0 : tb_chance(1, 2) ? UINT32_MAX : (uint32_t)tb_random();
}

static uint32_t random_age(void) {
    return tb_chance(1, 2) ? 0 : random_scale(3000);
}

static uint32_t channel_register(unsigned word) {
    return SONDE_TRACE_CHANNEL_ENABLE + word * SONDE_TRACE_CHANNEL_ENABLE_STRIDE;
}

static uint32_t random_limit(uint32_t most) {
    return tb_chance(1, 3) ? SONDE_NO_LIMIT : random_scale(most) - 1;
}

void trace_set_up(void) {
    const struct sonde *sonde = &episode.sonde;
    struct sonde_filter filter;
    sonde_filter_all(sonde, &filter);
    filter.dropping = random_drop_mask() & filter.sources;
    CHECK_OK(sonde_trace_set_filter(sonde, &filter));
    CHECK_OK(sonde_trace_set_age(sonde, random_age()));
    uint32_t triggers = tb_chance(1, 3) ? 1U << tb_below(4) : tb_below(16);
    if (episode.fifos == 0 || tb_params()->plain_counters) {
        triggers &= ~(uint32_t)SONDE_BY_COUNTER;
    }
    CHECK_ERROR(sonde_trace_set_triggers(sonde, triggers, random_limit(8000), random_limit(3000)),
                tb_params()->no_recorder ? SONDE_ERROR_ABSENT : SONDE_OK);
    if (!episode.layout.recorder) {
        dump_drain_begin(&episode.drain, sonde);
    }
    CHECK_OK(sonde_trace_start(sonde));
}

static void change_filter(void) {
    switch (tb_below(4)) {
    case 0:
        tb_write(SONDE_TRACE_SOURCE_ENABLE, random_mask());
        break;
    case 1:
        tb_write(SONDE_TRACE_SOURCE_DROP, random_drop_mask());
        break;
    case 2:
        tb_write(SONDE_TRACE_CLASS_ENABLE, random_mask());
        break;
    default:
        tb_write(channel_register(tb_chance(1, 2) ? 0 : tb_below(8)), random_mask());
        break;
    }
}

static void change_interrupts(void) {
    tb_write(SONDE_TRACE_WATERMARK, tb_below(episode.layout.trace_blocks + 1));
    tb_write(SONDE_TRACE_IRQ_ENABLE, (uint32_t)tb_random());
    tb_write(SONDE_TRACE_FLAGS, tb_read(SONDE_TRACE_FLAGS) & (uint32_t)tb_random());
}

static void act(void) {
    switch (tb_below(16)) {
    case 0:
        tb_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_STOP_MASK);
        break;
    case 1:
        tb_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_TRIGGER_MASK);
        break;
    case 2:
    case 3:
        tb_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_FLUSH_MASK);
        break;
    case 4:
        tb_write(SONDE_TRACE_AGE, random_age());
        break;
    case 5:
        tb_write(SONDE_TRACE_TRIGGERS, 1U << tb_below(5));
        break;
    case 6:
    case 7:
        change_interrupts();
        break;
    case 8:
    case 9:
    case 10:
        tb_read(SONDE_TRACE_TOTAL +
                4 * tb_below(tb_params()->trace_sources * SONDE_TRACE_TOTAL_STRIDE / 4));
        break;
    default:
        change_filter();
        break;
    }
}

void trace_control_core(void *unused) {
    (void)unused;
    for (unsigned pace = 64 << tb_below(6); episode_goes_on(); episode_pause(random_scale(pace))) {
        bool stopped = (tb_read(SONDE_TRACE_STATUS) & SONDE_TRACE_STATUS_STATE_MASK) == 0;
        if (tb_chance(stopped ? 12 : 1, 16)) {
            tb_try_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_START_MASK);
        } else {
            act();
        }
    }
}

// With nonsense settings the ring is not where the driver left it, so the data stays unread.
static void free_ring(void) {
    uint64_t head = tb_read(SONDE_TRACE_HEAD_LO);
    head |= (uint64_t)tb_read(SONDE_TRACE_HEAD_HI) << 32;
    tb_write(SONDE_TRACE_TAIL, (uint32_t)(head / 4096));
}

void trace_drain_core(void *unused) {
    (void)unused;
    for (unsigned pace = 128 << tb_below(6); episode_goes_on(); episode_pause(random_scale(pace))) {
        if (episode.nonsense || episode.layout.recorder) {
            free_ring();
        } else {
            CHECK_OK(sonde_drain_trace(&episode.drain));
        }
    }
}
