#include "choice.h"
#include "filter.h"

#include <stdlib.h>
#include <string.h>

bool counters_are_wanted(const struct job *job) {
    return !job->option[OPTION_COUNTERS] || strcmp(job->option[OPTION_COUNTERS], "none") != 0;
}

bool find_counter(const struct job *job, const char *word, unsigned counters, unsigned *counter) {
    uint64_t number;
    const char *end = scan_number(word, &number);
    for (*counter = 0; *counter < counters; ++*counter) {
        const char *name = sonde_names_get(job->names, SONDE_NAMES_COUNTER, *counter);
        if (end && !*end ? number == *counter : name && strcmp(name, word) == 0)
            return true;
    }
    return false;
}

static bool choose_ratio(const struct job *job, const char *word, unsigned counters, bool *chosen) {
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(job->names, i)); i++)
        if (strcmp(ratio->name, word) == 0 &&
            max_of(ratio->numerator, ratio->denominator) < counters)
            return chosen[ratio->numerator] = chosen[ratio->denominator] = true;
    return false;
}

static _Noreturn void refuse_counter(const struct job *job, const char *word, unsigned counters) {
    warn("--counters: \"%s\" is no number below %u, nor the name of a counter or a ratio%s", word,
         counters, job->names ? ":" : " (see --names)");
    for (unsigned c = 0; c < counters; c++)
        if (sonde_names_get(job->names, SONDE_NAMES_COUNTER, c))
            warn("  %4u  %s", c, sonde_names_get(job->names, SONDE_NAMES_COUNTER, c));
    exit(EXIT_USAGE);
}

static void choose_listed(const struct job *job, unsigned counters, bool *chosen) {
    const char *list = job->option[OPTION_COUNTERS];
    for (struct label item; next_item(&list, &item);) {
        unsigned counter;
        if (find_counter(job, item.text, counters, &counter))
            chosen[counter] = true;
        else if (!mark_numbers("counters", item.text, chosen, counters) &&
                 !choose_ratio(job, item.text, counters, chosen))
            refuse_counter(job, item.text, counters);
    }
}

static void choose_named(const struct job *job, unsigned counters, bool *chosen) {
    bool any = false;
    for (unsigned c = 0; c < counters; c++)
        any |= chosen[c] = sonde_names_get(job->names, SONDE_NAMES_COUNTER, c);
    if (!any)
        memset(chosen, true, counters);
}

void choose_counters(const struct job *job, unsigned counters, struct counter_choice *choice) {
    memset(choice, 0, sizeof *choice);
    if (!counters_are_wanted(job))
        return;
    if (job->option[OPTION_COUNTERS] && !counters)
        fail(EXIT_ERROR, "%s: this Sonde has no counters to give", job->input);
    (job->option[OPTION_COUNTERS] ? choose_listed : choose_named)(job, counters, choice->chosen);
    for (unsigned c = 0; c < counters; c++) {
        if (!choice->chosen[c])
            continue;
        choice->first = choice->count ? choice->first : c;
        choice->count = c + 1 - choice->first;
    }
}

struct sonde_filter choose_filter(const struct remote *remote) {
    struct selection selection;
    struct sonde_filter filter;
    selection_parse(&selection, remote->session->job);
    sonde_filter_all(&remote->sonde, &filter);
    filter.dropping = filter.sources;
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_SOURCES; i++)
        filter.sources &= ~((uint32_t)!selection.source[i] << i);
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_CLASSES; i++)
        filter.classes &= ~((uint32_t)!selection.id[i][0] << i);
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_CHANNELS; i++)
        filter.channels[i / 32] &= ~((uint32_t)!selection.channel[i] << i % 32);
    return filter;
}

uint32_t classes_of(const struct job *job, enum sonde_names_family family) {
    uint32_t classes = 0;
    for (uint8_t c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++)
        classes |= (uint32_t)sonde_names_has_family(job->names, c, family) << c;
    return classes;
}
