#include "sb_guesses.h"

#include <stdlib.h>
#include <string.h>

enum {
    THRESHOLD = SONDE_COUNTER_FLAGS_THRESHOLD_MASK,
    WRAP = SONDE_COUNTER_FLAGS_WRAP_MASK,
    FLAGS = THRESHOLD | WRAP,
    ENABLES = SONDE_COUNTER_FLAGS_IRQ_ENABLE_MASK | SONDE_COUNTER_FLAGS_TRIGGER_ENABLE_MASK,
};

void sb_guesses_open(struct sb_guesses *guesses) {
    *guesses = (struct sb_guesses){sb_allocate(2, sizeof(struct sb_guess)), 1, 2, 0};
}

void sb_guesses_close(struct sb_guesses *guesses) {
    free(guesses->guess);
}

bool sb_guess_count(struct sb_guess *guess, uint64_t amount) {
    if (guess->unknown) {
        guess->possible_flags = guess->unread_flags = FLAGS;
        return true;
    }
    uint8_t flags = (guess->threshold - guess->value - 1 < amount ? THRESHOLD : 0) |
                    (guess->value + amount < guess->value ? WRAP : 0);
    guess->value += amount;
    guess->sure_flags |= flags;
    guess->possible_flags |= flags;
    guess->unread_flags |= flags;
    return flags != 0;
}

static void set_value(struct sb_guess *guess, uint64_t value) {
    guess->unknown = guess->unseen;
    guess->value = guess->unknown ? 0 : value;
}

static void write_flags(struct sb_guess *guess, const struct sb_move *move) {
    uint8_t cleared = move->value & FLAGS;
    uint8_t may_win = move->flags_may_lag ? guess->unread_flags : 0;
    guess->sure_flags &= ~cleared;
    guess->possible_flags &= ~cleared | may_win;
    guess->unread_flags &= guess->possible_flags;
    guess->enables = move->value & ENABLES;
}

static bool read_flags(struct sb_guess *guess, uint64_t seen) {
    uint8_t flags = seen & FLAGS;
    bool fits = (guess->sure_flags & ~flags) == 0 && (flags & ~guess->possible_flags) == 0 &&
                guess->enables == (seen & ENABLES);
    guess->sure_flags = guess->possible_flags = flags;
    guess->unread_flags = 0;
    return fits;
}

// Returns whether the guess can take the action on this edge.
static bool take(struct sb_guess *guess, const struct sb_move *move) {
    uint64_t value = move->value;
    switch (move->kind) {
    case SB_SNAPSHOT:
    case SB_CLEARING_SNAPSHOT: {
        bool fits = guess->unknown || guess->value == value;
        set_value(guess, move->kind == SB_SNAPSHOT ? value : 0);
        return fits;
    }
    case SB_LOAD:
        set_value(guess, value);
        return true;
    case SB_LOSE_SIGHT:
        guess->unseen = true;
        set_value(guess, 0);
        return true;
    case SB_REGAIN_SIGHT:
        guess->unseen = false;
        return true;
    case SB_SET_RUN:
        guess->run = value != 0;
        return true;
    case SB_SET_CONFIG:
        guess->new_line |= ((guess->config ^ value) & SONDE_COUNTER_CONFIG_LINE_MASK) != 0;
        guess->config = (uint8_t)value;
        return true;
    case SB_SET_THRESHOLD:
        guess->threshold = value;
        return true;
    case SB_WRITE_FLAGS:
        write_flags(guess, move);
        return true;
    case SB_READ_VALUE_LO:
        return guess->unknown || (uint32_t)guess->value == value;
    case SB_READ_VALUE_HI:
        return guess->unknown || guess->value >> 32 == value;
    case SB_READ_THRESHOLD_LO:
        return (uint32_t)guess->threshold == value;
    case SB_READ_THRESHOLD_HI:
        return guess->threshold >> 32 == value;
    default:
        return read_flags(guess, value);
    }
}

static inline uint64_t small_fields(const struct sb_guess *g) {
    return (uint64_t)g->behind[0] << 48 | (uint64_t)g->behind[1] << 32 | (uint64_t)g->config << 24 |
           (unsigned)(g->enables << 16 | g->sure_flags << 12 | g->possible_flags << 8 |
                      g->unread_flags << 4 | g->run << 3 | g->new_line << 2 | g->unknown << 1 |
                      g->unseen);
}

// Joins guesses that differ only in their edge, through an open-addressed table of their places.
static void merge(struct sb_guesses *guesses) {
    unsigned slots = 4U << (31 - __builtin_clz(guesses->count));
    unsigned *place = sb_allocate(slots, sizeof *place); // counted from 1
    unsigned kept = 0;
    for (unsigned i = 0; i < guesses->count; i++) {
        const struct sb_guess *guess = &guesses->guess[i];
        uint64_t fields = small_fields(guess);
        uint64_t hash = (guess->value ^ fields * 31) * 0x9E3779B97F4A7C15U >> 32;
        for (;; hash++) {
            unsigned *slot = &place[hash & (slots - 1)];
            if (*slot == 0) {
                guesses->guess[kept] = *guess;
                *slot = ++kept;
                break;
            }
            struct sb_guess *twin = &guesses->guess[*slot - 1];
            if (twin->value == guess->value && twin->threshold == guess->threshold &&
                small_fields(twin) == fields) {
                twin->edge.first = sb_min(twin->edge.first, guess->edge.first);
                twin->edge.last = sb_max(twin->edge.last, guess->edge.last);
                break;
            }
        }
    }
    guesses->count = kept;
    free(place);
}

static void make_room(struct sb_guesses *guesses) {
    if (2 * guesses->count > guesses->capacity) {
        guesses->capacity = 4 * guesses->count;
        struct sb_guess *larger = sb_allocate(guesses->capacity, sizeof *larger);
        memcpy(larger, guesses->guess, guesses->count * sizeof *larger);
        free(guesses->guess);
        guesses->guess = larger;
    }
}

bool sb_guesses_move(struct sb_guesses *guesses, const struct sb_move *move) {
    make_room(guesses);
    unsigned before = guesses->count;
    for (unsigned i = 0; i < before; i++) {
        if (guesses->guess[i].behind[move->lane] != move->behind) {
            continue;
        }
        struct sb_guess *guess = &guesses->guess[guesses->count];
        *guess = guesses->guess[i];
        if (take(guess, move)) {
            guess->behind[move->lane]--;
            if (move->shared) {
                guess->edge = (struct sb_span){move->cycle, move->cycle};
            }
            guesses->count++;
        }
    }
    bool split = guesses->count > before;
    if (move->last_chance) {
        unsigned kept = 0;
        for (unsigned i = 0; i < guesses->count; i++) {
            if (guesses->guess[i].behind[move->lane] < move->behind) {
                guesses->guess[kept++] = guesses->guess[i];
            }
        }
        if (kept == 0) {
            return false;
        }
        guesses->count = kept;
    }
    if (split && guesses->count > 1) {
        merge(guesses);
    }
    return true;
}
