// Everything around Sonde that is not software.
#include "actors.h"
#include "episode.h"

#include <stddef.h>

enum { MAX_PAUSE = 100 };

// Per 100,000 cycles.
static struct { unsigned freeze, error, trigger, pause, jump; } rate;
static unsigned pause_left;

static bool happens(unsigned times) {
    return tb_chance(times, 100000);
}

static bool pulse(bool level, unsigned times) {
    return level ? tb_chance(2, 3) : happens(times);
}

// Lands just before a carry into some bit of the time, or some way ahead.
static uint64_t jump(uint64_t time) {
    unsigned bit = tb_chance(1, 2) ? 16 : tb_between(8, 50);
    uint64_t target = (time | ((UINT64_C(1) << bit) - 1)) - tb_below(40);
    if (tb_chance(1, 2)) {
        target = time + ((uint64_t)tb_between(1, 3) << bit) - (tb_chance(1, 2) ? 1 : tb_below(99));
    }
    return target > time && target < UINT64_C(255) << 48 ? target : time;
}

static void drive_time(struct sonde_inputs *in) {
    if (pause_left != 0) {
        // Between two pauses time goes on for a cycle.
        in->time_in -= --pause_left != 0;
    } else if (happens(rate.pause)) {
        pause_left = random_scale(MAX_PAUSE);
    } else if (happens(rate.jump)) {
        in->time_in = jump(in->time_in);
    }
    // Equal events with equal times could not be told apart.
    for (unsigned source = 0; source < tb_params()->trace_sources; source++) {
        in->trace_id[source] = (uint8_t)(tb_now() * (2 * source + 1));
    }
}

static void drive(void *unused, struct sonde_inputs *in) {
    (void)unused;
    in->freeze = in->freeze ? tb_chance(9, 10) : happens(rate.freeze);
    in->error_in = pulse(in->error_in, rate.error);
    in->trigger_in = pulse(in->trigger_in, rate.trigger);
    if (!in->aresetn) {
        in->time_in = (tb_random() >> tb_between(9, 63)) + 1;
        pause_left = 0;
    } else if (tb_params()->external_time) {
        drive_time(in);
    }
}

static unsigned sometimes(unsigned most) {
    return tb_chance(1, 2) ? 0 : random_scale(most);
}

static void change_memory(void) {
    struct tb_memory_profile *memory = tb_memory_profile();
    *memory = tb_chance(1, 3) ? tb_memory_fixed(random_scale(200) - 1) : tb_memory_random();
    if (tb_chance(1, 6)) {
        memory->w_stall = 85;
    }
    memory->long_stalls_ppm = sometimes(1000);
    memory->max_long_stall = random_scale(1500);
    if (episode.bus_errors) {
        memory->read_errors_ppm = 1000 * sometimes(300);
        memory->write_errors_ppm = 1000 * sometimes(300);
    }
}

static void change_traffic(void) {
    const struct sonde_model_params *p = tb_params();
    unsigned categories[] = {1, random_scale(p->trace_buffers), p->trace_buffers,
                             p->trace_buffers + random_scale(p->trace_buffers), 0};
    struct tb_traffic traffic = {
        .sources = tb_chance(1, 2) ? 0 : (uint16_t)tb_random(),
        .per_mille = tb_chance(1, 3) ? 1000 : random_scale(1000),
        .categories = categories[tb_below(sizeof categories / sizeof *categories)],
        .min_length = tb_chance(2, 3) ? 0 : tb_between(0, p->trace_payload_words),
        .max_length = p->trace_payload_words,
        .bad_per_mille = sometimes(300),
        .withdraw_per_mille = sometimes(500),
    };
    if (tb_chance(1, 3)) {
        traffic.max_length = traffic.min_length;
    }
    tb_drive_traffic(tb_chance(1, 10) ? NULL : &traffic);
}

void surroundings_begin(void) {
    tb_stimulate(drive, NULL);
}

void surroundings_change(void) {
    static const enum tb_lines patterns[] = {TB_LINES_HELD, TB_LINES_MAX, TB_LINES_RANDOM,
                                             TB_LINES_PHASES};
    change_memory();
    change_traffic();
    tb_drive_lines(patterns[tb_below(sizeof patterns / sizeof *patterns)]);
    tb_control_max_delay(sometimes(12));
    rate.freeze = sometimes(4000);
    rate.error = tb_chance(1, 3) ? random_scale(4000) : 0;
    rate.trigger = sometimes(300);
    rate.pause = sometimes(4000);
    rate.jump = sometimes(8000);
}

// The sources go on offering, which a trace that is off must bear.
void surroundings_calm(void) {
    *tb_memory_profile() = tb_memory_random();
    tb_memory_stall(TB_ALL_CHANNELS, 0);
    tb_control_max_delay(1);
    rate.error = rate.trigger = 0;
}
