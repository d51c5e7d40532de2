#include "sb_counters.h"

#include "sb_dma.h"
#include "sb_lines.h"

#include <stdlib.h>

enum {
    REPLAY_CYCLES = 256, // at a time, so that the log stays in the cache for all counters
    PATIENCE = 16384,    // progress of the memory port within which a snapshot must show
    SHARED_EDGES = 64,   // remembered
};

struct action {
    enum sb_action_kind kind;
    struct sb_span span;
    unsigned first, count; // counters
    uint64_t value;        // for all of them, unless there are
    uint64_t *values;
    uint64_t shared; // if several counters must take it on one edge, its number from 1
};

struct counter {
    struct sb_guesses guesses;
    uint64_t shared; // the action that the guesses' edges refer to
};

struct sb_counters {
    struct counter *counter;
    struct sb_lines lines;
    struct sb_queue lane[SB_LANES];
    uint64_t replayed;       // cycles before this one
    uint64_t after_snapshot; // no further snapshot comes before this cycle
    uint64_t progress, progress_began;
    uint32_t staged;
    uint64_t shared_actions;
    struct sb_span shared_edge[SHARED_EDGES]; // narrowed by each counter in turn
};

unsigned sb_sweep_cycles(const struct scoreboard *sb) {
    return (unsigned)sb_max(8, (uint64_t)sb->params.counters << (sb->params.axi_data_width == 32));
}

static bool concerns(const struct action *action, unsigned index) {
    return index - action->first < action->count;
}

static uint64_t value_for(const struct action *action, unsigned index) {
    return action->values != NULL ? action->values[index - action->first] : action->value;
}

static _Noreturn void fail_action(const struct counter *counter, unsigned index,
                                  const struct action *action) {
    static const char *const names[] = {
        [SB_SNAPSHOT] = "a record",      [SB_CLEARING_SNAPSHOT] = "a clearing record",
        [SB_READ_VALUE_LO] = "VALUE_LO", [SB_READ_THRESHOLD_LO] = "THRESHOLD_LO",
        [SB_READ_VALUE_HI] = "VALUE_HI", [SB_READ_THRESHOLD_HI] = "THRESHOLD_HI",
        [SB_READ_FLAGS] = "FLAGS"};
    const struct sb_guesses *guesses = &counter->guesses;
    struct sb_span value = {SB_NEVER, 0};
    for (unsigned i = 0; i < guesses->count; i++) {
        value.first = sb_min(value.first, guesses->guess[i].value);
        value.last = sb_max(value.last, guesses->guess[i].value);
    }
    SB_FAIL("counter %u: %s shows 0x%" PRIx64 " for cycles %" PRIu64 " to %" PRIu64
            ", which no edge explains. By then the count is 0x%" PRIx64 " to 0x%" PRIx64
            ", with threshold 0x%" PRIx64 ", flags 0x%x to 0x%x, CONFIG 0x%x",
            index, names[action->kind], value_for(action, index), action->span.first,
            action->span.last, value.first, value.last, guesses->guess->threshold,
            guesses->guess->sure_flags, guesses->guess->possible_flags, guesses->guess->config);
}

// All counters must agree on the edge of an action that they share.
static void narrow_shared_edge(struct sb_counters *bank, unsigned index) {
    const struct counter *counter = &bank->counter[index];
    if (counter->shared == 0 || counter->shared + SHARED_EDGES <= bank->shared_actions) {
        return;
    }
    struct sb_span own = {SB_NEVER, 0};
    for (unsigned i = 0; i < counter->guesses.count; i++) {
        own.first = sb_min(own.first, counter->guesses.guess[i].edge.first);
        own.last = sb_max(own.last, counter->guesses.guess[i].edge.last);
    }
    struct sb_span *edge = &bank->shared_edge[counter->shared % SHARED_EDGES];
    SB_REQUIRE(own.first <= edge->last && own.last >= edge->first,
               "counter %u was started, stopped, loaded or copied in cycle %" PRIu64 " to %" PRIu64
               ", but the others in cycle %" PRIu64 " to %" PRIu64,
               index, own.first, own.last, edge->first, edge->last);
    *edge = (struct sb_span){sb_max(edge->first, own.first), sb_min(edge->last, own.last)};
}

// The actions of a lane that concern one counter, as the replay passes them.
struct cursor {
    uint64_t oldest, next; // the first that has not ended, and the first that has not begun
    unsigned open;
};

static const struct action *seek(const struct sb_queue *lane, uint64_t *number, unsigned index,
                                 uint64_t before) {
    for (; *number != lane->tail; ++*number) {
        const struct action *action = sb_queue_at(lane, *number);
        if (action->span.first >= before) {
            break;
        }
        if (concerns(action, index)) {
            return action;
        }
    }
    return NULL;
}

// Returns the first cycle from `cycle` on in which the lane needs attention, at most `end`.
static uint64_t begin_actions(struct sb_counters *bank, unsigned index, enum sb_lane lane,
                              struct cursor *cursor, uint64_t cycle, uint64_t end) {
    struct counter *counter = &bank->counter[index];
    const struct action *action = NULL;
    while ((action = seek(&bank->lane[lane], &cursor->next, index, end)) != NULL &&
           action->span.first <= cycle) {
        cursor->next++;
        cursor->open++;
        if (action->span.first == cycle) { // otherwise an earlier replay has begun it
            for (unsigned i = 0; i < counter->guesses.count; i++) {
                counter->guesses.guess[i].behind[lane]++;
            }
        }
    }
    return cursor->open != 0 ? cycle + 1 : action != NULL ? action->span.first : end;
}

static void offer_actions(struct scoreboard *sb, unsigned index, struct cursor *cursors,
                          enum sb_lane lane, uint64_t cycle) {
    struct sb_counters *bank = sb->counters;
    struct counter *counter = &bank->counter[index];
    struct cursor *cursor = &cursors[lane];
    uint64_t number = cursor->oldest;
    for (unsigned behind = cursor->open; behind != 0; behind--, number++) {
        const struct action *action = seek(&bank->lane[lane], &number, index, SB_NEVER);
        struct sb_move move = {.kind = action->kind,
                               .lane = lane,
                               .behind = behind,
                               .value = value_for(action, index),
                               .cycle = cycle,
                               .last_chance = cycle == action->span.last,
                               .shared = action->shared != 0,
                               .flags_may_lag = cycle <= counter->guesses.crossed +
                                                             3 * (uint64_t)sb_sweep_cycles(sb) +
                                                             16};
        if (!sb_guesses_move(&counter->guesses, &move)) {
            fail_action(counter, index, action);
        }
        bool alone = cursors[SB_DMA_LANE].open + cursors[SB_SOFTWARE_LANE].open == 1;
        if (move.shared) {
            // Of two that overlap, each guess knows the edge of only one.
            bool clean = alone && (cycle == action->span.first || counter->shared != 0);
            counter->shared = clean ? action->shared : 0;
        }
        if (move.last_chance) {
            cursor->oldest = number + 1;
            cursor->open--;
            if (alone) {
                narrow_shared_edge(bank, index);
            }
        }
    }
}

// A read that shares an edge with the DMA may also show the value from before it.
static void offer_early_read(struct sb_counters *bank, unsigned index,
                             const struct cursor *cursor) {
    uint64_t number = cursor->oldest;
    for (unsigned behind = cursor->open; behind != 0; behind--, number++) {
        const struct action *action = seek(&bank->lane[SB_SOFTWARE_LANE], &number, index, SB_NEVER);
        if (action->kind == SB_READ_VALUE_LO || action->kind == SB_READ_VALUE_HI) {
            struct sb_move move = {action->kind, SB_SOFTWARE_LANE, behind, .value = action->value};
            sb_guesses_move(&bank->counter[index].guesses, &move);
        }
    }
}

static void count(struct scoreboard *sb, unsigned index, uint64_t *hint, uint64_t from,
                  uint64_t to) {
    struct sb_guesses *guesses = &sb->counters->counter[index].guesses;
    unsigned known_for = UINT32_MAX;
    uint64_t amount = 0;
    for (unsigned i = 0; i < guesses->count; i++) {
        struct sb_guess *guess = &guesses->guess[i];
        unsigned setting = guess->run ? guess->config | (unsigned)guess->new_line << 8 : 0;
        if (setting != known_for) {
            unsigned line = index * sb->params.events_per_counter +
                            (guess->config >> SONDE_COUNTER_CONFIG_LINE_LSB);
            amount =
                sb_lines_count(&sb->counters->lines, hint, line,
                               setting & SONDE_COUNTER_CONFIG_MODE_MASK, guess->new_line, from, to);
            known_for = setting;
        }
        guess->new_line = false;
        if (sb_guess_count(guess, amount)) {
            guesses->crossed = to;
        }
    }
}

static void replay_counter(struct scoreboard *sb, unsigned index, uint64_t end) {
    struct sb_counters *bank = sb->counters;
    struct cursor cursors[SB_LANES];
    for (enum sb_lane lane = 0; lane < SB_LANES; lane++) {
        cursors[lane] = (struct cursor){bank->lane[lane].head, bank->lane[lane].head, 0};
    }
    uint64_t hint = 0;
    for (uint64_t cycle = bank->replayed; cycle < end;) {
        uint64_t next = end;
        for (enum sb_lane lane = 0; lane < SB_LANES; lane++) {
            next = sb_min(next, begin_actions(bank, index, lane, &cursors[lane], cycle, end));
        }
        if (cursors[SB_DMA_LANE].open != 0) {
            offer_early_read(bank, index, &cursors[SB_SOFTWARE_LANE]);
        }
        for (enum sb_lane lane = 0; lane < SB_LANES; lane++) {
            offer_actions(sb, index, cursors, lane, cycle);
        }
        count(sb, index, &hint, cycle, next);
        cycle = next;
    }
}

static void drop_actions(struct sb_queue *lane, uint64_t ended_before) {
    const struct action *action = NULL;
    while ((action = sb_queue_oldest(lane)) != NULL && action->span.last < ended_before) {
        free(action->values);
        lane->head++;
    }
}

static void replay(struct scoreboard *sb, uint64_t end) {
    struct sb_counters *bank = sb->counters;
    end = sb_min(end, sb_control_settled(sb));
    while (bank->replayed < end) {
        uint64_t stop = sb_min(end, bank->replayed + REPLAY_CYCLES);
        for (unsigned index = 0; index < sb->params.counters; index++) {
            replay_counter(sb, index, stop);
        }
        bank->replayed = stop;
        drop_actions(&bank->lane[SB_DMA_LANE], stop);
        drop_actions(&bank->lane[SB_SOFTWARE_LANE], stop);
        sb_lines_forget(&bank->lines, stop);
    }
    sb_records_forget_loads(sb, bank->replayed);
}

// Keeps the spans of a lane in order at both ends, as the actions are.
static void add(struct sb_counters *bank, enum sb_lane lane, struct action action) {
    struct sb_queue *queue = &bank->lane[lane];
    const struct action *previous = sb_queue_newest(queue);
    action.span.first = sb_max(action.span.first, previous != NULL ? previous->span.first : 0);
    SB_REQUIRE(action.span.first <= action.span.last,
               "the DMA acted in cycle %" PRIu64 ", before what it did earlier", action.span.last);
    for (uint64_t n = queue->tail; n != queue->head; n--) {
        struct action *earlier = sb_queue_at(queue, n - 1);
        if (earlier->span.last <= action.span.last) {
            break;
        }
        earlier->span.last = action.span.last;
    }
    if (action.count > 1 && action.span.first < action.span.last) {
        action.shared = ++bank->shared_actions;
        bank->shared_edge[action.shared % SHARED_EDGES] = action.span;
    }
    *(struct action *)sb_queue_push(queue) = action;
}

struct sb_span sb_counters_find_time(const struct scoreboard *sb, uint64_t time,
                                     uint64_t earliest) {
    const struct sb_counters *bank = sb->counters;
    uint64_t first =
        sb_max(sb_lines_find_time(&bank->lines, time), sb_max(earliest, bank->after_snapshot));
    uint64_t end = sb_lines_find_time(&bank->lines, time + 1);
    SB_REQUIRE(first < end,
               "a record has time %" PRIu64 ", which no cycle had since its packet was fetched "
               "and the previous snapshot was taken",
               time);
    return (struct sb_span){first, end - 1};
}

void sb_counters_transfer(struct scoreboard *sb, enum sb_action_kind kind, struct sb_span span,
                          unsigned first, unsigned count, const uint32_t *values) {
    struct sb_counters *bank = sb->counters;
    struct action action = {kind, span, first, count, .values = sb_allocate(count, 8)};
    for (size_t i = 0; i < count; i++) {
        action.values[i] = sb_pair(&values[2 * i]);
    }
    add(bank, SB_DMA_LANE, action);
    if (kind == SB_LOAD) {
        sb_records_note_load(sb, span);
        return;
    }
    bank->after_snapshot = span.first + 1;
    if (bank->after_snapshot >= bank->replayed + REPLAY_CYCLES) {
        replay(sb, bank->after_snapshot);
    }
}

// What goes unseen may follow the DMA's latest known action at once, whichever edge that had.
void sb_counters_lose_sight(struct scoreboard *sb) {
    struct sb_counters *bank = sb->counters;
    const struct action *latest = sb_queue_newest(&bank->lane[SB_DMA_LANE]);
    struct sb_span span = {bank->replayed, latest != NULL ? latest->span.last : bank->replayed};
    add(bank, SB_DMA_LANE, (struct action){SB_LOSE_SIGHT, span, .count = sb->params.counters});
}

void sb_counters_regain_sight(struct scoreboard *sb) {
    struct sb_span now = {sb->cycle, sb->cycle};
    add(sb->counters, SB_DMA_LANE,
        (struct action){SB_REGAIN_SIGHT, now, .count = sb->params.counters});
}

void sb_counters_progress(struct scoreboard *sb, unsigned amount) {
    struct sb_counters *bank = sb->counters;
    bank->progress += amount;
    if (bank->progress >= PATIENCE && sb->params.counters != 0) {
        replay(sb, bank->progress_began);
        bank->progress = 0;
        bank->progress_began = sb->cycle;
    }
}

// Returns false for an access that neither changes nor shows a counter's state.
static bool decode_write(struct sb_counters *bank, uint32_t offset, struct action *action) {
    switch (offset) {
    case SONDE_COUNTER_VALUE_LO:
    case SONDE_COUNTER_THRESHOLD_LO:
        bank->staged = (uint32_t)action->value;
        return false;
    case SONDE_COUNTER_VALUE_HI:
    case SONDE_COUNTER_THRESHOLD_HI:
        action->kind = offset == SONDE_COUNTER_VALUE_HI ? SB_LOAD : SB_SET_THRESHOLD;
        action->value = action->value << 32 | bank->staged;
        return true;
    case SONDE_COUNTER_CONFIG:
        action->kind = SB_SET_CONFIG;
        action->value &= SONDE_COUNTER_CONFIG_MODE_MASK | SONDE_COUNTER_CONFIG_LINE_MASK;
        return true;
    case SONDE_COUNTER_FLAGS:
        action->kind = SB_WRITE_FLAGS;
        return true;
    default: {
        bool clears = (action->value & SONDE_COUNTER_CLEAR_CLEAR_MASK) != 0;
        action->kind = SB_LOAD;
        action->value = 0;
        return clears;
    }
    }
}

static bool decode_read(uint32_t offset, struct action *action) {
    action->kind = offset == SONDE_COUNTER_FLAGS ? SB_READ_FLAGS : SB_READ_VALUE_LO + offset / 4;
    return offset <= SONDE_COUNTER_THRESHOLD_HI || offset == SONDE_COUNTER_FLAGS;
}

void sb_counters_access(struct scoreboard *sb, const struct sb_access *access) {
    struct action action = {.span = access->span, .count = 1, .value = access->data};
    if (access->address >= SONDE_COUNTER) {
        uint32_t offset = access->address % SONDE_COUNTER_STRIDE;
        action.first = (access->address - SONDE_COUNTER) / SONDE_COUNTER_STRIDE;
        if (access->write ? !decode_write(sb->counters, offset, &action)
                          : !decode_read(offset, &action)) {
            return;
        }
    } else if (access->write && access->address == SONDE_COUNTER_CONTROL) {
        action.kind = SB_SET_RUN;
        action.count = sb->params.counters;
        action.value &= SONDE_COUNTER_CONTROL_RUN_MASK;
    } else {
        return;
    }
    if (action.kind == SB_LOAD) {
        sb_records_note_load(sb, action.span);
    }
    sb->totals.reads += !access->write;
    add(sb->counters, SB_SOFTWARE_LANE, action);
}

void sb_counters_cycle(struct scoreboard *sb, const struct sonde_inputs *in) {
    sb_lines_log(&sb->counters->lines, sb, in);
}

void sb_counters_open(struct scoreboard *sb) {
    struct sb_counters *bank = sb->counters = sb_allocate(1, sizeof *bank);
    bank->counter = sb_allocate(sb->params.counters, sizeof *bank->counter);
    for (unsigned i = 0; i < sb->params.counters; i++) {
        sb_guesses_open(&bank->counter[i].guesses);
    }
    sb_lines_open(&bank->lines, sb);
    bank->lane[SB_DMA_LANE] = bank->lane[SB_SOFTWARE_LANE] = SB_QUEUE_OF(struct action);
    bank->replayed = sb->cycle;
}

void sb_counters_close(struct scoreboard *sb) {
    struct sb_counters *bank = sb->counters;
    if (sb->params.counters != 0) {
        replay(sb, SB_NEVER);
    }
    for (unsigned i = 0; i < sb->params.counters; i++) {
        sb_guesses_close(&bank->counter[i].guesses);
    }
    for (enum sb_lane lane = 0; lane < SB_LANES; lane++) {
        drop_actions(&bank->lane[lane], SB_NEVER);
        sb_queue_free(&bank->lane[lane]);
    }
    sb_lines_close(&bank->lines);
    free(bank->counter);
    free(bank);
}
