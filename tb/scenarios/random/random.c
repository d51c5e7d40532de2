// The random scenario is a series of episodes. Each lays out a new region, lets many cores and the
// surroundings act at random, and ends in one of several ways. The scoreboard is the judge.
#include "actors.h"
#include "dump.h"
#include "episode.h"
#include "witness.h"

enum { REGION_BYTES = 4 << 20, LONG_STALL = 100000, MAX_CORES = 15 };
enum ending { ORDERLY, RESET, NONSENSE, ENDINGS };

static uint32_t some_counters(void) {
    unsigned counters = tb_params()->counters;
    return tb_chance(1, 4) ? counters : random_scale(counters);
}

static enum sonde_format some_format(void) {
    if (!tb_params()->no_format_1 && tb_chance(1, 3)) {
        return SONDE_FORMAT_1;
    }
    bool uncompressed = tb_params()->trace_compress && tb_chance(1, 4);
    return uncompressed ? SONDE_FORMAT_2_UNCOMPRESSED : SONDE_FORMAT_BEST;
}

static const char *episode_format(void) {
    const struct sonde_region *region = &episode.sonde.region;
    bool compressed = region->compressed && tb_params()->trace_sources != 0;
    return region->format == 1 ? "format_1" : compressed ? "compressed" : "format_2";
}

// Nonsense may send Sonde anywhere in its window, so software must own all of a fixed one.
static uint64_t window_bytes(void) {
    return tb_params()->fixed_window_pages != 0 ? UINT64_C(1) << tb_address_bits() : REGION_BYTES;
}

static void lay_out(void) {
    const struct sonde_model_params *p = tb_params();
    episode.fifos = p->counters != 0 ? p->injection_fifos : 0;
    episode.layout = (struct sonde_layout){
        .bytes = window_bytes(), .entropy = (uint32_t)tb_random(), .areas = episode.area};
    struct sonde_layout *layout = &episode.layout;
    if (p->counters != 0) {
        layout->fifo_slots = 1U << tb_below(8);
        layout->area_count = FIRST_SAMPLE_AREA + episode.fifos;
        for (unsigned i = 0; i < layout->area_count; i++) {
            bool samples = i >= FIRST_SAMPLE_AREA;
            episode.area[i] = (struct sonde_area){
                .use = samples ? SONDE_FOR_SAMPLES : SONDE_FOR_COPIES,
                .slots = random_scale(24),
                .counters = samples ? some_counters() : p->counters,
            };
        }
    }
    if (p->trace_sources != 0) {
        layout->recorder = tb_chance(1, 2) && !p->no_recorder;
        layout->trace_blocks = random_scale(12) + layout->recorder;
        layout->trace_first_block = tb_below(layout->trace_blocks);
    }
    if (tb_option("FORMAT") == NULL) {
        tb_choose_format(some_format());
    }
    tb_open(&episode.sonde, layout);
    witness_begin();
}

// Time goes on to where a carry into one of its upper bits is due within so many cycles.
static void skip_time(uint64_t cycles) {
    uint64_t now = tb_outputs()->time_out + 1;
    uint64_t later = now + cycles + tb_random() % (UINT64_C(1) << tb_between(16, 52));
    later = (later | ((UINT64_C(1) << tb_between(16, 52)) - 1)) - tb_between(8, cycles + 8);
    if (later > now && later < UINT64_C(1) << 55 && (uint16_t)(now + 4) > 8 &&
        (uint16_t)(later + 4) > 8) {
        tb_skip(SONDE_COUNT_TIME, later - now);
    }
}

static void set_up(uint64_t cycles) {
    lay_out();
    if (tb_can_skip() && !tb_params()->external_time && tb_chance(1, 2)) {
        skip_time(cycles);
    }
    tb_write(SONDE_BUS_ERROR, SONDE_BUS_ERROR_VALID_MASK);
    tb_write(SONDE_IRQ_ENABLE, (uint32_t)tb_random());
    tb_write(SONDE_DMA_ATTRIBUTES, (uint32_t)tb_random());
    tb_write(SONDE_TRACE_ATTRIBUTES, (uint32_t)tb_random());
    if (episode.fifos != 0) {
        counters_set_up();
    }
    if (tb_params()->trace_sources != 0) {
        trace_set_up();
    }
}

static unsigned spawn_cores(struct tb_core **core) {
    unsigned cores = 0;
    core[cores++] = tb_spawn(stray_access_core, NULL);
    if (episode.fifos != 0) {
        core[cores++] = tb_spawn(counters_writer_core, NULL);
        core[cores++] = tb_spawn(counters_reader_core, NULL);
        core[cores++] = tb_spawn(samplers_core, NULL);
    }
    for (unsigned i = 0; i < episode.fifos; i++) {
        core[cores++] = tb_spawn(injector_core, &episode.fifo[i]);
    }
    if (tb_params()->trace_sources != 0) {
        core[cores++] = tb_spawn(trace_control_core, NULL);
        core[cores++] = tb_spawn(trace_drain_core, NULL);
    }
    if (episode.nonsense) {
        core[cores++] = tb_spawn(nonsense_core, NULL);
    }
    return cores;
}

static void check_capture(void) {
    if (!episode.nonsense) {
        dump_check_region(&episode.sonde);
    }
}

static void finish_trace(void) {
    const struct sonde *sonde = &episode.sonde;
    CHECK_OK(sonde_trace_stop(sonde));
    if (!episode.layout.recorder) {
        CHECK_OK(sonde_drain_finish(&episode.drain));
        dump_check_drained(&episode.drain);
    }
    CHECK_OK(sonde_trace_wait(sonde));
}

// Whatever has happened, software alone must bring Sonde to rest.
static void wind_down(void) {
    surroundings_calm();
    for (unsigned i = 0; i < episode.fifos; i++) {
        tb_write(fifo_register(i, SONDE_FIFO_CONTROL), 0);
    }
    if (tb_params()->trace_sources != 0) {
        if (episode.nonsense) {
            tb_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_ABORT_MASK);
        } else {
            finish_trace();
        }
    }
    tb_wait(8);
    TB_AWAIT(tb_outputs()->idle, 100000);
    tb_wait(8);
    check_capture();
    for (unsigned i = 0; i < episode.fifos; i++) {
        CHECK_EQ(tb_read(fifo_register(i, SONDE_FIFO_STATUS)), 0);
    }
}

static void run_episode(enum ending ending, uint64_t cycles, uint64_t stall) {
    tb_watchdog(1000000 + cycles + stall);
    episode.nonsense = ending == NONSENSE;
    episode.bus_errors = tb_chance(1, 3);
    surroundings_calm();
    set_up(cycles);
    episode.end = tb_now() + cycles + stall;
    struct tb_core *core[MAX_CORES];
    unsigned cores = spawn_cores(core);
    while (episode_goes_on()) {
        surroundings_change();
        if (stall != 0 && tb_now() + stall + cycles / 2 >= episode.end) {
            tb_memory_stall(tb_between(1, TB_ALL_CHANNELS) | TB_B, stall);
            TB_COVER("random.long_stall");
            stall = 0;
        }
        episode_pause(tb_between(50, 1500));
        if (tb_chance(1, 4)) {
            check_capture();
        }
    }
    if (ending == RESET) {
        tb_reset(random_scale(4));
        return;
    }
    tb_memory_stall(TB_ALL_CHANNELS, 0);
    for (unsigned i = 0; i < cores; i++) {
        tb_join(core[i]);
    }
    wind_down();
}

// Stalls of the longest kind take up a third of a run that has room for one.
static void run(uint64_t cycles) {
    static const char *const names[ENDINGS] = {"orderly", "reset", "nonsense"};
    uint64_t end = tb_now() + cycles;
    uint64_t stalled = 0;
    surroundings_begin();
    for (unsigned i = 0; tb_now() < end; i++) {
        // The first episodes take turns, so that a short run has one of each kind.
        enum ending ending = i < ENDINGS ? i : tb_chance(1, 2) ? ORDERLY : tb_below(ENDINGS);
        bool stall_due = ending == ORDERLY && i >= ENDINGS && end - tb_now() > LONG_STALL &&
                         3 * stalled < tb_now();
        uint64_t longest = cycles / 4 < 16000 ? cycles / 4 + 1 : 16000;
        uint64_t begin = tb_now();
        run_episode(ending, tb_between(longest / 8 + 1, longest), stall_due ? LONG_STALL : 0);
        stalled += stall_due ? LONG_STALL : 0;
        TB_COVER("random.episode.%s", names[ending]);
        *tb_bin("random.cycles.%s", episode_format()) += tb_now() - begin;
    }
}

TB_SCENARIO(random, .verilator = TB_NAMED) {
    run(tb_scaled(300000));
}

TB_SCENARIO(random_short, .verilator = TB_CORNERS, .icarus = TB_NAMED) {
    run(tb_scaled(50000));
}

static bool has_fixed_window(const struct sonde_model_params *params) {
    return params->fixed_window_pages != 0;
}

static void count_last_page_reads(void *count, const struct tb_pins *pins) {
    uint64_t page = pins->out->m_axi_araddr / 4096 - tb_params()->fixed_window_first;
    *(unsigned *)count += pins->in->aresetn && pins->out->m_axi_arvalid &&
                          page == tb_params()->fixed_window_pages - 1;
}

// A FIFO base below the window wraps round to there.
TB_SCENARIO(nonsense_may_reach_the_end_of_a_fixed_window, .verilator = TB_EVERY,
            .needs = TB_COUNTERS, .applies = has_fixed_window) {
    static unsigned reads;
    tb_observe(count_last_page_reads, &reads);
    surroundings_begin();
    for (unsigned episodes = 0; reads == 0; episodes++) {
        CHECK_MSG(episodes < 500, "no FIFO has reached the window's last page");
        run_episode(NONSENSE, 4000, 0);
    }
}

TB_SCENARIO(address_that_is_spoilt_again_stays_outside_the_window, .verilator = TB_EVERY,
            .applies = has_fixed_window) {
    lay_out();
    for (unsigned i = 0; i < 10000; i++) {
        uint64_t address = address_outside(address_outside(episode.layout.address));
        CHECK((address - tb_lowest_address()) >> tb_address_bits() != 0);
    }
}
