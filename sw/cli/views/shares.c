// `sonde counters --tasks`
#include "analysis.h"
#include "histograms.h"
#include "wording.h"

#include <inttypes.h>

// A counter of a share, or else a ratio.
struct entry {
    const struct sonde_share *share;
    unsigned counter;
    const struct sonde_names_ratio *ratio;
    double value; // of the ratio
    enum sonde_trust trust;
};

static const char *entry_name(const struct job *job, const struct entry *entry) {
    return entry->ratio ? entry->ratio->name
                        : sonde_names_get(job->names, SONDE_NAMES_COUNTER, entry->counter);
}

static struct label entry_value(const struct entry *entry) {
    return entry->ratio ? label("%.9g", entry->value)
                        : label("%" PRIu64, entry->share->count[entry->counter].value);
}

static void put_csv_entry(struct output *out, const struct job *job, const struct entry *entry) {
    const struct sonde_share *share = entry->share;
    const char *name = entry_name(job, entry);
    put_format(out, "%u,", share->core);
    put_csv(out, share->has_task ? task_name(job, share->task).text : "");
    put_format(out, ",%" PRIu64 ",%" PRIu64 ",%s,", share->slices, share->cycles,
               entry->ratio ? "" : label("%u", entry->counter).text);
    put_csv(out, name ? name : "");
    put_format(out, ",%s,%s\n", entry_value(entry).text, sonde_trust_name(entry->trust));
}

static void put_json_text(struct output *out, const char *key, const char *text) {
    put_format(out, ",\"%s\":%s", key, text ? "" : "null");
    if (text)
        put_quoted(out, text);
}

static void put_json_entry(struct output *out, const struct job *job, const struct entry *entry) {
    const struct sonde_share *share = entry->share;
    put_number(out, "{\"core\":", share->core);
    put_json_text(out, "task", share->has_task ? task_name(job, share->task).text : NULL);
    put_format(out, ",\"slices\":%" PRIu64 ",\"cycles\":%" PRIu64 ",\"counter\":%s", share->slices,
               share->cycles, entry->ratio ? "null" : label("%u", entry->counter).text);
    put_json_text(out, "name", entry_name(job, entry));
    put_format(out, ",\"value\":%s,\"trust\":\"%s\"}\n", entry_value(entry).text,
               sonde_trust_name(entry->trust));
}

static void put_text_entry(struct output *out, const struct job *job, const struct entry *entry) {
    struct label value = entry->ratio ? label("# %.3f", entry->value)
                                      : grouped(entry->share->count[entry->counter].value);
    if (entry->ratio ||
        counter_is_in_use(job, entry->counter, entry->share->count[entry->counter].value))
        put_format(out, "%20s      %s%s\n", value.text,
                   entry->ratio
                       ? entry->ratio->name
                       : bin_label(job, entry->counter, counter_label(job, entry->counter)).text,
                   partial_mark(entry->trust));
}

void run_shares(const struct job *job) {
    void (*put)(struct output *, const struct job *, const struct entry *) =
        job->option[OPTION_CSV]    ? put_csv_entry
        : job->option[OPTION_JSON] ? put_json_entry
                                   : put_text_entry;
    struct sonde_shares *shares = shares_of(job);
    if (!sonde_shares_get(shares, 0))
        warn("%s: note: no task has a share; that takes a class defined as tasks, and a tagged "
             "copy after each switch",
             job->input);
    struct output *out = output_stdout();
    if (put == put_csv_entry)
        put_text(out, "core,task,slices,cycles,counter,name,value,trust\n");
    const struct sonde_share *share;
    for (size_t i = 0; (share = sonde_shares_get(shares, i)); i++) {
        if (put == put_text_entry)
            put_format(out, "\n Core %u, %s: %s in %s slice%s\n\n", share->core,
                       share_name(job, share).text, duration(job, share->cycles).text,
                       grouped(share->slices).text, share->slices == 1 ? "" : "s");
        for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++)
            if (share->count[c].trust != SONDE_UNKNOWN)
                put(out, job, &(struct entry){share, c, NULL, 0, share->count[c].trust});
        const struct sonde_names_ratio *ratio;
        for (unsigned k = 0; (ratio = sonde_names_ratio(job->names, k)); k++) {
            struct sonde_counts_ratio result = sonde_shares_ratio(shares, i, k);
            if (result.trust != SONDE_UNKNOWN)
                put(out, job, &(struct entry){share, 0, ratio, result.value, result.trust});
        }
    }
    output_close(out);
    sonde_shares_close(shares);
}
