// `sonde counters`
#include "analysis.h"
#include "histograms.h"
#include "output.h"
#include "wording.h"

#include <inttypes.h>

struct listing {
    const struct job *job;
    struct output *out;
};

static const char *kind_of(const struct sonde_decode_record *record) {
    return record->sample ? "sample" : "copy";
}

static void put_trust(struct output *out, const char *before, enum sonde_trust trust) {
    put_text(out, before);
    put_text(out, sonde_trust_name(trust));
}

static void put_csv_ratios(const struct listing *listing, const char *start,
                           const struct sonde_counts *counts) {
    struct output *out = listing->out;
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(listing->job->names, i)); i++) {
        struct sonde_counts_ratio now = sonde_counts_interval_ratio(counts, i);
        struct sonde_counts_ratio overall = sonde_counts_total_ratio(counts, i);
        if (now.trust == SONDE_UNKNOWN)
            continue;
        put_format(out, "%s,", start);
        put_csv(out, ratio->name);
        put_format(out, ",%.9g,,%" PRIu64 ",%s,", now.value, now.cycles,
                   sonde_trust_name(now.trust));
        if (overall.trust != SONDE_UNKNOWN)
            put_format(out, "%.9g", overall.value);
        put_format(out, ",%s\n", sonde_trust_name(overall.trust));
    }
}

static void put_csv_record(void *context, const struct sonde_decode_record *record,
                           const struct sonde_counts *counts) {
    const struct listing *listing = context;
    const struct sonde_counts_interval *interval = sonde_counts_intervals(counts);
    const struct sonde_counts_total *total = sonde_counts_totals(counts);
    struct output *out = listing->out;
    struct label start = label("%" PRIu64 ",%u,%s,%u,%" PRIu32 ",%" PRIu32 ",%d,%d,", record->time,
                               record->fifo, kind_of(record), record->tag, record->sequence,
                               record->missed, record->cleared, record->loaded);
    for (unsigned i = 0; i < record->count; i++) {
        unsigned c = record->first + i;
        const char *name = sonde_names_get(listing->job->names, SONDE_NAMES_COUNTER, c);
        put_number(out, start.text, c);
        put_text(out, ",");
        put_csv(out, name ? name : "");
        put_number(out, ",", record->values[i]);
        if (interval[c].trust != SONDE_UNKNOWN) {
            put_number(out, ",", interval[c].count);
            put_number(out, ",", interval[c].cycles);
        }
        put_trust(out, interval[c].trust != SONDE_UNKNOWN ? "," : ",,,", interval[c].trust);
        put_number(out, ",", total[c].count);
        put_trust(out, ",", total[c].trust);
        put_text(out, "\n");
    }
    put_csv_ratios(listing, start.text, counts);
}

static void put_json_ratios(const struct listing *listing, const struct sonde_counts *counts,
                            bool trust) {
    struct output *out = listing->out;
    const struct sonde_names_ratio *ratio;
    put_text(out, trust ? ",\"ratio_trust\":{" : ",\"ratios\":{");
    for (unsigned i = 0; (ratio = sonde_names_ratio(listing->job->names, i)); i++) {
        struct sonde_counts_ratio now = sonde_counts_interval_ratio(counts, i);
        put_text(out, i ? "," : "");
        put_quoted(out, ratio->name);
        if (trust)
            put_format(out, ":\"%s\"", sonde_trust_name(now.trust));
        else
            put_text(out, now.trust == SONDE_UNKNOWN ? ":null" : label(":%.9g", now.value).text);
    }
    put_text(out, "}");
}

static void put_json_record(void *context, const struct sonde_decode_record *record,
                            const struct sonde_counts *counts) {
    const struct listing *listing = context;
    const struct sonde_counts_interval *interval = sonde_counts_intervals(counts);
    const struct sonde_counts_total *total = sonde_counts_totals(counts);
    struct output *out = listing->out;
    put_format(out,
               "{\"cycle\":%" PRIu64 ",\"fifo\":%u,\"kind\":\"%s\",\"tag\":%u,\"sequence\":%" PRIu32
               ",\"missed\":%" PRIu32 ",\"cleared\":%s,\"loaded\":%s,\"counters\":[",
               record->time, record->fifo, kind_of(record), record->tag, record->sequence,
               record->missed, record->cleared ? "true" : "false",
               record->loaded ? "true" : "false");
    for (unsigned i = 0; i < record->count; i++) {
        unsigned c = record->first + i;
        const char *name = sonde_names_get(listing->job->names, SONDE_NAMES_COUNTER, c);
        put_number(out, i ? ",{\"counter\":" : "{\"counter\":", c);
        if (name) {
            put_text(out, ",\"name\":");
            put_quoted(out, name);
        }
        put_number(out, ",\"value\":", record->values[i]);
        if (interval[c].trust != SONDE_UNKNOWN) {
            put_number(out, ",\"delta\":", interval[c].count);
            put_number(out, ",\"interval\":", interval[c].cycles);
        } else {
            put_text(out, ",\"delta\":null,\"interval\":null");
        }
        put_trust(out, ",\"trust\":\"", interval[c].trust);
        put_number(out, "\",\"total\":", total[c].count);
        put_trust(out, ",\"total_trust\":\"", total[c].trust);
        put_text(out, "\"}");
    }
    put_text(out, "]");
    put_json_ratios(listing, counts, false);
    put_json_ratios(listing, counts, true);
    put_text(out, "}\n");
}

// What a total leaves out, and where it ends if that is before the others do.
static struct label total_note(const struct sonde_counts_total *total, bool reconfigured,
                               uint64_t latest) {
    struct label share = {""}, end = {""};
    if (total->trust == SONDE_PARTIAL && total->cycles < total->last - total->first)
        share =
            label("  (%.2f%%)", 100 * (double)total->cycles / (double)(total->last - total->first));
    if (total->last < latest)
        end = label("  up to cycle %s", grouped(total->last).text);
    const char *setting = total->restarted ? ": only since its setting changed"
                          : reconfigured   ? ": its setting changed"
                                           : "";
    return label("%s%s%s%s", share.text, total->trust == SONDE_PARTIAL ? "  partial" : "", setting,
                 end.text);
}

// Each ratio stands beside its numerator, as in `perf stat`.
static void put_total(const struct listing *listing, const struct sonde_counts *counts, unsigned c,
                      size_t width, uint64_t latest) {
    struct output *out = listing->out;
    const struct sonde_counts_total *total = &sonde_counts_totals(counts)[c];
    struct label name = counter_label(listing->job, c),
                 note = total_note(total, listing->job->header->reconfigured[c], latest);
    put_format(out, "%20s      %s", grouped(total->count).text, name.text);
    size_t pad = width - text_width(name.text);
    bool first = true;
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(listing->job->names, i)); i++) {
        struct sonde_counts_ratio overall = sonde_counts_total_ratio(counts, i);
        if (ratio->numerator != c || overall.trust == SONDE_UNKNOWN)
            continue;
        // A note on the total stays on the total's line, apart from the ratios.
        bool own_line = !first || *note.text;
        if (first && own_line) {
            put_padded(out, "", pad);
            put_text(out, note.text);
        }
        put_text(out, own_line ? "\n" : "");
        put_padded(out, "", own_line ? 26 + width : pad);
        put_format(out, "  # %9.3f  %s%s", overall.value, ratio->name, partial_mark(overall.trust));
        first = false;
    }
    if (first && *note.text) {
        put_padded(out, "", pad);
        put_text(out, note.text);
    }
    put_text(out, "\n");
}

static bool is_shown(const struct job *job, const struct sonde_counts_total *totals, unsigned c) {
    return totals[c].trust != SONDE_UNKNOWN && counter_is_in_use(job, c, totals[c].count) &&
           !is_histogram_counter(job, totals, c);
}

static void print_totals(const struct listing *listing, const struct sonde_counts *counts) {
    const struct job *job = listing->job;
    const struct sonde_capture_summary *s = job->summary;
    const struct sonde_counts_total *totals = sonde_counts_totals(counts);
    struct output *out = listing->out;
    put_text(out, "\n Counter totals for '");
    put_text(out, job->input);
    put_format(out, "' (%s samples, %s copies):\n\n", grouped(s->samples).text,
               grouped(s->copies).text);
    size_t width = 0;
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++)
        if (is_shown(job, totals, c))
            width = max_of(width, text_width(counter_label(job, c).text));
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++)
        if (is_shown(job, totals, c))
            put_total(listing, counts, c, width, s->last_record_time);
    if (s->samples + s->copies)
        put_format(out, "\n       %s from the first record to the last\n\n",
                   duration(job, s->last_record_time - s->first_record_time).text);
}

void run_counters(const struct job *job) {
    struct listing listing = {job, output_stdout()};
    struct sonde_counts *counts;
    if (job->option[OPTION_CSV]) {
        put_text(listing.out, "cycle,fifo,kind,tag,sequence,missed,cleared,loaded,counter,name,"
                              "value,delta,interval,trust,total,total_trust\n");
        counts = for_each_record(job, put_csv_record, &listing);
    } else if (job->option[OPTION_JSON]) {
        counts = for_each_record(job, put_json_record, &listing);
    } else {
        counts = for_each_record(job, NULL, NULL);
        print_totals(&listing, counts);
        put_histograms(job, listing.out, counts);
    }
    sonde_counts_close(counts);
    output_close(listing.out);
}
