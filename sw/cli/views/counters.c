// `sonde counters`
#include "output.h"

#include <inttypes.h>
#include <string.h>

struct listing {
    const struct job *job;
    struct output *out;
};

static const char *kind_of(const struct sonde_decode_record *record) {
    return record->sample ? "sample" : "copy";
}

static void put_csv_record(void *context, const struct sonde_decode_record *record,
                           const struct sonde_decode_count *counts) {
    const struct listing *listing = context;
    const struct sonde_names *names = listing->job->names;
    struct output *out = listing->out;
    struct label start = label("%" PRIu64 ",%u,%s,%u,%" PRIu32 ",%" PRIu32 ",%d,%d,", record->time,
                               record->fifo, kind_of(record), record->tag, record->sequence,
                               record->missed, record->cleared, record->loaded);
    for (unsigned i = 0; i < record->count; i++) {
        unsigned c = record->first + i;
        const char *name = sonde_names_get(names, SONDE_NAMES_COUNTER, c);
        put_number(out, start.text, c);
        put_text(out, ",");
        put_csv(out, name ? name : "");
        put_number(out, ",", record->values[i]);
        if (counts[c].known) {
            put_number(out, ",", counts[c].count);
            put_number(out, ",", counts[c].cycles);
        }
        put_text(out, counts[c].known ? "\n" : ",,\n");
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(names, i)); i++) {
        double value;
        if (!ratio_value(ratio, counts, &value))
            continue;
        put_format(out, "%s,", start.text);
        put_csv(out, ratio->name);
        put_format(out, ",%.9g,,%" PRIu64 "\n", value, counts[ratio->denominator].cycles);
    }
}

static void put_json_record(void *context, const struct sonde_decode_record *record,
                            const struct sonde_decode_count *counts) {
    const struct listing *listing = context;
    const struct sonde_names *names = listing->job->names;
    struct output *out = listing->out;
    put_format(out,
               "{\"cycle\":%" PRIu64 ",\"fifo\":%u,\"kind\":\"%s\",\"tag\":%u,\"sequence\":%" PRIu32
               ",\"missed\":%" PRIu32 ",\"cleared\":%s,\"loaded\":%s,\"counters\":[",
               record->time, record->fifo, kind_of(record), record->tag, record->sequence,
               record->missed, record->cleared ? "true" : "false",
               record->loaded ? "true" : "false");
    for (unsigned i = 0; i < record->count; i++) {
        unsigned c = record->first + i;
        const char *name = sonde_names_get(names, SONDE_NAMES_COUNTER, c);
        put_number(out, i ? ",{\"counter\":" : "{\"counter\":", c);
        if (name) {
            put_text(out, ",\"name\":");
            put_quoted(out, name);
        }
        put_number(out, ",\"value\":", record->values[i]);
        if (counts[c].known) {
            put_number(out, ",\"delta\":", counts[c].count);
            put_number(out, ",\"interval\":", counts[c].cycles);
        }
        put_text(out, counts[c].known ? "}" : ",\"delta\":null,\"interval\":null}");
    }
    put_text(out, "],\"ratios\":{");
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(names, i)); i++) {
        double value;
        put_text(out, i ? "," : "");
        put_quoted(out, ratio->name);
        put_text(out, ratio_value(ratio, counts, &value) ? label(":%.9g", value).text : ":null");
    }
    put_text(out, "}}\n");
}

struct coverage {
    struct time_span span[SONDE_CAPTURE_MAX_COUNTERS]; // from the first record to the last
    bool seen[SONDE_CAPTURE_MAX_COUNTERS];
};

static void note_coverage(void *context, const struct sonde_decode_record *record,
                          const struct sonde_decode_count *counts) {
    struct coverage *coverage = context;
    (void)counts;
    for (unsigned c = record->first; c < record->first + record->count; c++) {
        if (!coverage->seen[c])
            coverage->span[c].first = record->time;
        coverage->span[c].last = record->time;
        coverage->seen[c] = true;
    }
}

static struct label counter_label(const struct job *job, unsigned c) {
    static const char *const modes[8] = {"off", "sum", "high", "low", "rise", "fall", "off", "off"};
    const struct sonde_capture_counter *setting = &job->header->counter[c];
    struct label name = name_of(job, SONDE_NAMES_COUNTER, c);
    if (sonde_names_get(job->names, SONDE_NAMES_COUNTER, c) || !setting->known)
        return name;
    return label("%s (line %u, %s)", name.text, setting->line, modes[setting->mode]);
}

// Each ratio stands beside its numerator, as in `perf stat`.
static void put_total(struct output *out, const struct job *job, unsigned c, size_t width,
                      const struct sonde_decode_count *totals, struct time_span span) {
    struct label name = counter_label(job, c);
    put_format(out, "%20s      %s", grouped(totals[c].count).text, name.text);
    size_t pad = width - text_width(name.text);
    bool first = true;
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(job->names, i)); i++) {
        double value;
        if (ratio->numerator != c || !ratio_value(ratio, totals, &value))
            continue;
        put_text(out, first ? "" : "\n");
        put_padded(out, "", first ? pad : 26 + width);
        put_format(out, "  # %9.3f  %s", value, ratio->name);
        first = false;
    }
    if (totals[c].cycles < span.last - span.first) {
        put_padded(out, "", first ? pad : 0);
        put_format(out, "  (%.2f%%)",
                   100 * (double)totals[c].cycles / (double)(span.last - span.first));
    }
    put_text(out, "\n");
}

// Counters that are off and unnamed would only fill the screen with zeros.
static bool is_shown(const struct job *job, const struct sonde_decode_count *totals, unsigned c) {
    return totals[c].known && (totals[c].count || job->header->counter[c].mode ||
                               sonde_names_get(job->names, SONDE_NAMES_COUNTER, c));
}

static void print_totals(struct output *out, const struct job *job) {
    static struct sonde_decode_count totals[SONDE_CAPTURE_MAX_COUNTERS];
    static struct coverage coverage;
    const struct sonde_capture_summary *s = job->summary;
    for_each_record(job, note_coverage, &coverage, totals);
    put_text(out, "\n Counter totals for '");
    put_text(out, job->input);
    put_format(out, "' (%s samples, %s copies):\n\n", grouped(s->samples).text,
               grouped(s->copies).text);
    size_t width = 0;
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++)
        if (is_shown(job, totals, c) && text_width(counter_label(job, c).text) > width)
            width = text_width(counter_label(job, c).text);
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++)
        if (is_shown(job, totals, c))
            put_total(out, job, c, width, totals, coverage.span[c]);
    if (s->samples + s->copies)
        put_format(out, "\n       %s from the first record to the last\n\n",
                   duration(job, s->last_record_time - s->first_record_time).text);
}

void run_counters(const struct job *job) {
    struct listing listing = {job, output_stdout()};
    if (job->option[OPTION_CSV]) {
        put_text(listing.out, "cycle,fifo,kind,tag,sequence,missed,cleared,loaded,counter,name,"
                              "value,delta,interval\n");
        for_each_record(job, put_csv_record, &listing, NULL);
    } else if (job->option[OPTION_JSON]) {
        for_each_record(job, put_json_record, &listing, NULL);
    } else {
        print_totals(listing.out, job);
    }
    output_close(listing.out);
}
