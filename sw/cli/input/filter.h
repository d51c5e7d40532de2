// The events that the options --source, --channel, --class, --id, --from and --to select.
#ifndef SONDE_FILTER_H
#define SONDE_FILTER_H

#include "cli.h"

struct selection {
    const struct job *job;
    bool source[SONDE_CAPTURE_MAX_SOURCES];
    bool channel[SONDE_CAPTURE_MAX_CHANNELS];
    bool id[SONDE_CAPTURE_MAX_CLASSES][256]; // false throughout for a class that is not selected
    struct sonde_period window;
    struct sonde_decode_events *events;
};

// From --from to --to.
struct sonde_period selected_window(const struct job *job);
void selection_parse(struct selection *selection, const struct job *job);

static inline bool selection_has_time(const struct selection *s, uint64_t time) {
    return time >= s->window.first && time <= s->window.last;
}

static inline bool selection_has(const struct selection *s, const struct sonde_decode_event *e) {
    return selection_has_time(s, e->time) && s->source[e->source] && s->channel[e->channel] &&
           s->id[e->event_class][e->id];
}

// Parses too, and then iterates over the selected events.
void selection_open(struct selection *selection, const struct job *job);
void selection_close(struct selection *selection);

static inline const struct sonde_decode_event *selection_next(struct selection *s) {
    const struct sonde_decode_event *e;
    while ((e = sonde_decode_events_next(s->events)) && e->time <= s->window.last)
        if (selection_has(s, e))
            return e;
    return NULL;
}

// Reads decimal digits, or hexadecimal ones after 0x. Returns what follows them, or NULL.
const char *scan_number(const char *text, uint64_t *number);
// Returns the value, or ends the command if that is out of range.
uint64_t option_within(enum option_id id, uint64_t value, uint64_t least, uint64_t most,
                       const char *unit);
// Gives `otherwise` if the option is absent.
uint64_t number_option(const struct job *job, enum option_id id, uint64_t least, uint64_t most,
                       uint64_t otherwise);
// Marks a number or a range such as 2-5. False if the item is neither.
bool mark_numbers(const char *option, const char *item, bool *set, unsigned count);
// Cycles, or a time such as 1.5ms.
uint64_t parse_time(const struct job *job, const char *option, const char *text);
// Copies the next item of a list with commas, and moves past it. False at the end.
bool next_item(const char **list, struct label *item);

#endif
