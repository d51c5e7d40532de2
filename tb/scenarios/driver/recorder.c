// What the analysis says of a recorder that memory left behind.
#include "outlet.h"
#include "rig.h"
#include "sonde_losses.h"

enum { BEFORE = 1000, AFTER = 200, PACE = 16 };

// An event's first word is its index here.
static struct offered {
    uint64_t time;
    unsigned source;
    bool decoded;
} offered[BEFORE + AFTER];

static void offer(unsigned first, unsigned end) {
    for (unsigned n = first; n < end; n++) {
        struct tb_event event = rig_event(tb_below(2), 0, 1);
        event.payload[0] = n;
        offered[n] = (struct offered){.time = rig_time(), .source = event.source};
        tb_offer(&event);
        tb_wait(tb_between(2, PACE));
    }
}

static void mark_decoded(struct sonde_capture *capture) {
    struct sonde_decode_events *events = sonde_decode_events_open(capture);
    for (const struct sonde_decode_event *e; (e = sonde_decode_events_next(events)) != NULL;) {
        CHECK_EQ(e->time, offered[e->payload[0]].time);
        offered[e->payload[0]].decoded = true;
    }
    sonde_decode_events_close(events);
}

static bool is_in_a_gap(const struct sonde_losses_found *found, const struct offered *event) {
    for (const struct sonde_gap *gap = found->gap; gap < found->gap + found->gaps; gap++) {
        if (sonde_gap_touches(gap, event->source, 0) && gap->first <= event->time &&
            event->time <= gap->last) {
            return true;
        }
    }
    return false;
}

TB_SCENARIO(gaps_hold_every_event_that_gave_way_and_none_just_before_the_trigger,
            .verilator = TB_SMALL | TB_DEFAULT, .needs = TB_TRACE | TB_RECORDER,
            .applies = rig_has_two_sources) {
    unsigned depth = tb_params()->trace_queue_depth;
    for (unsigned round = 0; round < tb_scaled(12); round++) {
        rig_open(RIG_ROOMY, RIG_RECORDER);
        tb_write(SONDE_TRACE_SOURCE_DROP, 3);
        CHECK_OK(sonde_trace_set_triggers(&rig, SONDE_BY_INPUT, SONDE_NO_LIMIT, PACE * AFTER));
        CHECK_OK(sonde_trace_start(&rig));
        // In the first round memory is silent throughout. Later it comes and goes.
        for (unsigned n = 0; n < BEFORE; n += BEFORE / 4) {
            tb_memory_stall(TB_W, round == 0 ? UINT32_MAX : tb_below(4000));
            offer(n, n + BEFORE / 4);
        }
        rig_pulse(&tb_inputs()->trigger_in);
        offer(BEFORE, BEFORE + AFTER);
        rig_release();
        TB_AWAIT(rig_phase() == SONDE_PHASE_STOPPED, RIG_PATIENCE);

        struct sonde_capture *capture = decode_region(&rig);
        struct sonde_losses *losses = sonde_losses_read(capture);
        const struct sonde_losses_found *found = sonde_losses_found(losses);
        mark_decoded(capture);
        for (unsigned n = 0; n < BEFORE + AFTER; n++) {
            CHECK_MSG(offered[n].decoded || is_in_a_gap(found, &offered[n]),
                      "event %u is missing, and no gap tells", n);
            bool is_kept = n > BEFORE - depth && n < BEFORE;
            CHECK(!is_kept || (offered[n].decoded && !is_in_a_gap(found, &offered[n])));
        }
        CHECK_EQ(found->triggers, 1);
        CHECK(round != 0 || found->trigger->unbroken_from == offered[BEFORE - depth].time);
        sonde_losses_close(losses);
        sonde_capture_close(capture);
    }
}
