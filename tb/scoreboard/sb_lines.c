#include "sb_lines.h"

#include <string.h>

enum mode { SUM = 1, HIGH, LOW, RISE, FALL };

struct change {
    uint64_t cycle, until; // it holds for these cycles, the second excluded
    bool freeze;
    uint32_t word[]; // with a spare one, so that any line lies within a pair
};

void sb_lines_open(struct sb_lines *lines, const struct scoreboard *sb) {
    const struct sonde_model_params *p = &sb->params;
    lines->width = p->inc_width;
    lines->words = (p->counters * p->events_per_counter * p->inc_width + 31) / 32;
    size_t pairs = lines->words / 2 + 1;
    lines->changes = (struct sb_queue){.item_bytes = sizeof(struct change) + 8 * pairs};
    lines->times = SB_QUEUE_OF(uint64_t);
    lines->times.head = lines->times.tail = sb->cycle;
}

void sb_lines_close(struct sb_lines *lines) {
    sb_queue_free(&lines->changes);
    sb_queue_free(&lines->times);
}

void sb_lines_log(struct sb_lines *lines, const struct scoreboard *sb,
                  const struct sonde_inputs *in) {
    size_t bytes = sizeof(uint32_t) * lines->words;
    struct change *change = sb_queue_newest(&lines->changes);
    if (change == NULL || change->freeze != in->freeze ||
        memcmp(change->word, in->event_lines, bytes) != 0) {
        change = sb_queue_push(&lines->changes);
        change->cycle = sb->cycle;
        change->freeze = in->freeze;
        memcpy(change->word, in->event_lines, bytes);
    }
    change->until = sb->cycle + 1;
    *(uint64_t *)sb_queue_push(&lines->times) = sb->time;
}

static const struct change *change_at(const struct sb_lines *lines, uint64_t number) {
    return sb_queue_at(&lines->changes, number);
}

void sb_lines_forget(struct sb_lines *lines, uint64_t before_cycle) {
    // The cycle before stays, for the edge modes.
    while (change_at(lines, lines->changes.head)->until < before_cycle) {
        lines->changes.head++;
    }
    lines->times.head = before_cycle;
}

uint64_t sb_lines_find_time(const struct sb_lines *lines, uint64_t time) {
    uint64_t low = lines->times.head;
    uint64_t high = lines->times.tail;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (*(uint64_t *)sb_queue_at(&lines->times, middle) < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static unsigned value_of(const struct change *change, unsigned bit, unsigned mask) {
    return (unsigned)(sb_pair(&change->word[bit / 32]) >> bit % 32) & mask;
}

uint64_t sb_lines_count(const struct sb_lines *lines, uint64_t *hint, unsigned line, unsigned mode,
                        bool new_line, uint64_t from, uint64_t to) {
    if (mode < SUM || mode > FALL) {
        return 0;
    }
    uint64_t number = sb_max(*hint, lines->changes.head);
    while (change_at(lines, number)->until < from) {
        number++;
    }
    *hint = number; // holds the cycle before `from`

    unsigned bit = line * lines->width;
    unsigned mask = (1U << lines->width) - 1;
    bool wanted = mode == HIGH || mode == RISE;
    bool was_wanted = new_line || (value_of(change_at(lines, number), bit, mask) != 0) == wanted;
    uint64_t total = 0;
    number += change_at(lines, number)->until == from;
    while (from < to) {
        const struct change *change = change_at(lines, number++);
        uint64_t cycles = sb_min(change->until, to) - from;
        unsigned value = value_of(change, bit, mask);
        bool is_wanted = (value != 0) == wanted;
        uint64_t amount = mode >= RISE ? (uint64_t)(is_wanted > was_wanted)
                                       : cycles * (mode == SUM ? value : is_wanted);
        total += change->freeze ? 0 : amount;
        was_wanted = is_wanted;
        from += cycles;
    }
    return total;
}
