// Software that uses the counters through their registers.
#include "actors.h"
#include "episode.h"

static uint32_t counter_register(unsigned counter, uint32_t offset) {
    return SONDE_COUNTER + counter * SONDE_COUNTER_STRIDE + offset;
}

// Most accesses go to a few counters, so that they meet each other and the DMA.
static unsigned pick_counter(void) {
    return tb_chance(1, 4) ? tb_below(tb_params()->counters)
                           : episode.first_counter + tb_below(episode.counters);
}

uint64_t random_counter_value(void) {
    static const unsigned favourite_bits[] = {32, 32, 64, 64};
    unsigned bit = tb_chance(1, 2) ? favourite_bits[tb_below(4)] : tb_between(1, 64);
    uint64_t value = tb_chance(1, 2) ? tb_random() : 0;
    return tb_chance(1, 8) ? value : (value | UINT64_MAX >> (64 - bit)) - random_scale(2000) + 1;
}

static void configure(unsigned counter) {
    uint32_t mode = tb_chance(1, 10) ? tb_below(8) : tb_between(SONDE_MODE_SUM, SONDE_MODE_FALL);
    uint32_t line = tb_below(tb_params()->events_per_counter);
    bool is_absent = tb_params()->plain_counters && mode > SONDE_MODE_HIGH;
    CHECK_EQ(tb_try_write(counter_register(counter, SONDE_COUNTER_CONFIG),
                          mode | line << SONDE_COUNTER_CONFIG_LINE_LSB),
             is_absent ? TB_SLVERR : TB_OKAY);
}

void counters_set_up(void) {
    unsigned counters = tb_params()->counters;
    episode.counters = tb_between(1, 4);
    episode.first_counter = tb_below(counters - episode.counters + 1);
    for (unsigned i = 0; i < episode.counters; i++) {
        configure(episode.first_counter + i);
    }
    for (unsigned i = 0; i < counters && i < 48; i++) {
        configure(tb_below(counters));
    }
    CHECK_OK(sonde_counters_start(&episode.sonde));
    for (unsigned i = 0; i < episode.fifos; i++) {
        CHECK_OK(sonde_fifo_open(&episode.fifo[i], &episode.sonde, i));
    }
}

// An access holds the control port for a sweep or more, so these cores leave it free in between.
static void leave_port_free(unsigned pace) {
    episode_pause((uint64_t)random_scale(pace) * tb_params()->counters / 4);
}

// Plain counters ignore a load that gets past the driver.
static void load(unsigned counter, uint64_t value) {
    if (tb_params()->plain_counters) {
        tb_write(counter_register(counter, SONDE_COUNTER_VALUE_LO), (uint32_t)value);
        tb_write(counter_register(counter, SONDE_COUNTER_VALUE_HI), (uint32_t)(value >> 32));
    } else {
        CHECK_OK(sonde_counter_load(&episode.sonde, counter, value));
    }
}

static void aim_at_threshold(unsigned counter) {
    uint64_t value = random_counter_value();
    uint64_t threshold = value + random_scale(3000) - 2;
    if (tb_chance(1, 6)) {
        threshold ^= UINT64_C(1) << tb_below(64);
    }
    uint32_t trigger =
        tb_params()->trace_sources != 0 && !tb_params()->no_recorder ? SONDE_ALERT_TRIGGER : 0;
    uint32_t alerts = (uint32_t)tb_random() & (SONDE_ALERT_IRQ | trigger);
    CHECK_ERROR(sonde_counter_set_threshold(&episode.sonde, counter, threshold, alerts),
                tb_params()->plain_counters ? SONDE_ERROR_ABSENT : SONDE_OK);
    load(counter, value);
}

void counters_writer_core(void *unused) {
    (void)unused;
    const struct sonde *sonde = &episode.sonde;
    for (unsigned pace = 4 << tb_below(6); episode_goes_on(); leave_port_free(pace)) {
        unsigned counter = pick_counter();
        uint32_t flags = 0;
        switch (tb_below(10)) {
        case 0:
            load(counter, random_counter_value());
            break;
        case 1:
            CHECK_OK(sonde_counter_clear(sonde, counter));
            break;
        case 2:
        case 3:
            aim_at_threshold(counter);
            break;
        case 4:
            tb_write(counter_register(counter, SONDE_COUNTER_FLAGS), (uint32_t)tb_random());
            break;
        case 5:
            sonde_counter_take_alert(sonde, &counter, &flags);
            break;
        case 6:
            CHECK_OK(sonde_counters_stop(sonde));
            episode_pause(random_scale(100) - 1);
            CHECK_OK(sonde_counters_start(sonde));
            break;
        default:
            configure(counter);
            break;
        }
    }
}

void counters_reader_core(void *unused) {
    (void)unused;
    for (unsigned pace = 4 << tb_below(6); episode_goes_on(); leave_port_free(pace)) {
        uint32_t offset = tb_chance(1, 3) ? SONDE_COUNTER_FLAGS : 4 * tb_below(7);
        tb_read(counter_register(pick_counter(), offset));
    }
}
