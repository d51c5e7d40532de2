// `sonde counters --histograms`, and the histograms at the end of `sonde counters`.
#include "histograms.h"

#include "analysis.h"
#include "wording.h"

#include <inttypes.h>

enum { BAR_WIDTH = 36 };

static bool next_of_totals(const struct job *job, const struct sonde_counts_total *totals,
                           size_t *place, struct sonde_histogram *histogram) {
    for (const struct sonde_capture_note *note;
         (note = sonde_capture_note_at(job->capture, (*place)++));)
        if (sonde_histogram_of(note, job->header, totals, histogram))
            return true;
    return false;
}

bool next_histogram(const struct job *job, const struct sonde_counts *counts, size_t *place,
                    struct sonde_histogram *histogram) {
    return next_of_totals(job, sonde_counts_totals(counts), place, histogram);
}

static bool find_owner(const struct job *job, const struct sonde_counts_total *totals,
                       unsigned counter, struct sonde_histogram *h) {
    for (size_t place = 0; next_of_totals(job, totals, &place, h);)
        if (counter - h->first_counter < h->counters && h->transactions.trust != SONDE_UNKNOWN)
            return !sonde_names_get(job->names, SONDE_NAMES_COUNTER, counter);
    return false;
}

bool is_histogram_counter(const struct job *job, const struct sonde_counts_total *totals,
                          unsigned counter) {
    struct sonde_histogram h;
    return find_owner(job, totals, counter, &h);
}

// ---- Wording

struct label histogram_name(const struct sonde_histogram *histogram) {
    return *histogram->name ? label("%s", histogram->name)
                            : label("latency at counter %u", histogram->first_counter);
}

struct label bin_label(const struct job *job, unsigned counter, struct label otherwise) {
    // With these, only a counter that was set to something else makes a histogram unknown.
    static struct sonde_counts_total zeros[SONDE_CAPTURE_MAX_COUNTERS];
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS && zeros[c].trust != SONDE_EXACT; c++)
        zeros[c].trust = SONDE_EXACT;
    struct sonde_histogram h;
    if (!find_owner(job, zeros, counter, &h))
        return otherwise;
    unsigned b = counter - h.first_counter;
    return label("%s: %s", histogram_name(&h).text,
                 b + 1 == h.counters   ? "hangs"
                 : b + 2 == h.counters ? "untimed"
                 : b >= h.bins
                     ? "unused bin"
                     : label("%s cycles", latency_label(h.bin[b].least, h.bin[b].most).text).text);
}

struct label histogram_subject(const struct sonde_histogram *histogram) {
    const char *kind = !histogram->writes ? "reads"
                       : histogram->reads ? "reads and writes"
                                          : "writes";
    struct label range = {""};
    if (histogram->has_range)
        range = label(" of 0x%" PRIx64 " to 0x%" PRIx64, histogram->first_address,
                      histogram->last_address);
    if (histogram->transactions.trust == SONDE_UNKNOWN)
        return label("%s%s; unknown, as the records lack its counts in counters %u to %u", kind,
                     range.text, histogram->first_counter,
                     histogram->first_counter + histogram->counters - 1);
    return label("%s %s%s%s", grouped(histogram->transactions.value).text, kind, range.text,
                 partial_mark(histogram->transactions.trust));
}

struct label histogram_warning(const struct sonde_histogram *histogram) {
    struct label untimed = {""}, hangs = {""};
    if (histogram->untimed.value)
        untimed =
            label("Untimed, as the monitor had no free slot: %s%s.",
                  grouped(histogram->untimed.value).text, partial_mark(histogram->untimed.trust));
    if (histogram->hangs.value)
        hangs = label("Hangs of more than %s cycles: %s%s.", grouped(histogram->hang_cycles).text,
                      grouped(histogram->hangs.value).text, partial_mark(histogram->hangs.trust));
    return label("%s%s%s", untimed.text, *untimed.text && *hangs.text ? " " : "", hangs.text);
}

struct label latency_label(uint64_t least, uint64_t most) {
    if (most == SONDE_HISTOGRAM_UNBOUNDED)
        return label("%s or more", grouped(least).text);
    return least == most ? grouped(least)
                         : label("%s to %s", grouped(least).text, grouped(most).text);
}

struct label latency_range_label(struct sonde_histogram_range range) {
    if (range.trust == SONDE_UNKNOWN)
        return label("unknown");
    return label("%s cycle%s%s", latency_label(range.least, range.most).text,
                 range.least == 1 && range.most == 1 ? "" : "s", partial_mark(range.trust));
}

struct label percentile_name(unsigned permille) {
    return label("p%g", permille / 10.0);
}

uint64_t used_bins(const struct sonde_histogram *histogram, unsigned *first, unsigned *after) {
    uint64_t largest = 0;
    *first = *after = 0;
    for (unsigned b = 0; b < histogram->bins && histogram->transactions.value; b++) {
        if (!histogram->bin[b].count.value)
            continue;
        *first = largest ? *first : b;
        *after = b + 1;
        largest = max_of(largest, histogram->bin[b].count.value);
    }
    return largest;
}

// ---- Text

static void put_histogram(struct output *out, const struct sonde_histogram *histogram) {
    put_format(out, " %s: %s\n\n", histogram_name(histogram).text,
               histogram_subject(histogram).text);
    unsigned first, after;
    uint64_t largest = used_bins(histogram, &first, &after);
    if (largest)
        put_format(out, "%20s %14s %8s\n", "cycles", "count", "share");
    for (unsigned b = first; b < after; b++) {
        const struct sonde_histogram_bin *bin = &histogram->bin[b];
        double count = (double)bin->count.value;
        put_format(out, "%20s %14s %7.2f%%%s", latency_label(bin->least, bin->most).text,
                   grouped(bin->count.value).text,
                   100 * count / (double)histogram->transactions.value,
                   bin->count.value ? "  " : "");
        for (unsigned mark = 0; mark < BAR_WIDTH * count / (double)largest; mark++)
            put_text(out, "#");
        put_text(out, b + 1 < after ? "\n" : "\n\n");
    }
    for (unsigned p = 0; largest && p < SONDE_HISTOGRAM_PERCENTILES; p++)
        put_format(out, "%20s   %s\n", percentile_name(histogram->percentile[p].permille).text,
                   latency_range_label(histogram->percentile[p].latency).text);
    if (histogram->maximum.trust != SONDE_UNKNOWN)
        put_format(out, "%20s   %s\n\n", "maximum", latency_range_label(histogram->maximum).text);
    if (*histogram_warning(histogram).text)
        put_format(out, "       %s\n\n", histogram_warning(histogram).text);
}

void put_histograms(const struct job *job, struct output *out, const struct sonde_counts *counts) {
    struct sonde_histogram histogram;
    for (size_t place = 0; next_histogram(job, counts, &place, &histogram);)
        put_histogram(out, &histogram);
}

// ---- CSV and JSON, which have the same rows

struct table {
    struct output *out;
    bool json;
    const struct sonde_histogram *histogram;
};

// NULL, like a latency without bound, is an empty cell.
static void put_cell(const struct table *table, const char *key, const uint64_t *value) {
    put_text(table->out, table->json ? label(",\"%s\":", key).text : ",");
    if (value && *value != SONDE_HISTOGRAM_UNBOUNDED)
        put_number(table->out, "", *value);
    else if (table->json)
        put_text(table->out, "null");
}

static void put_row(const struct table *table, const char *row, const uint64_t *least,
                    const uint64_t *most, const uint64_t *count, enum sonde_trust trust) {
    struct output *out = table->out;
    put_format(out, table->json ? "{\"counter\":%u,\"name\":" : "%u,",
               table->histogram->first_counter);
    (table->json ? put_quoted : put_csv)(out, table->histogram->name);
    put_format(out, table->json ? ",\"row\":\"%s\"" : ",%s", row);
    put_cell(table, "least", least);
    put_cell(table, "most", most);
    put_cell(table, "count", trust == SONDE_UNKNOWN ? NULL : count);
    put_format(out, table->json ? ",\"trust\":\"%s\"}\n" : ",%s\n", sonde_trust_name(trust));
}

static void put_count_row(const struct table *table, const char *row, struct sonde_figure count) {
    put_row(table, row, NULL, NULL, &count.value, count.trust);
}

static void put_range_row(const struct table *table, const char *row,
                          struct sonde_histogram_range range) {
    bool known = range.trust != SONDE_UNKNOWN;
    put_row(table, row, known ? &range.least : NULL, known ? &range.most : NULL, NULL, range.trust);
}

static void put_rows(const struct table *table) {
    const struct sonde_histogram *histogram = table->histogram;
    for (const struct sonde_histogram_bin *bin = histogram->bin;
         bin < histogram->bin + histogram->bins; bin++)
        put_row(table, "bin", &bin->least, &bin->most, &bin->count.value, bin->count.trust);
    put_count_row(table, "transactions", histogram->transactions);
    put_count_row(table, "untimed", histogram->untimed);
    put_count_row(table, "hangs", histogram->hangs);
    for (unsigned p = 0; p < SONDE_HISTOGRAM_PERCENTILES; p++)
        put_range_row(table, percentile_name(histogram->percentile[p].permille).text,
                      histogram->percentile[p].latency);
    put_range_row(table, "maximum", histogram->maximum);
}

void run_histograms(const struct job *job) {
    if (job->option[OPTION_TASKS])
        fail(EXIT_USAGE, "--histograms and --tasks exclude each other");
    struct sonde_counts *counts = for_each_record(job, NULL, NULL);
    struct sonde_histogram histogram;
    if (!next_histogram(job, counts, &(size_t){0}, &histogram))
        fail(EXIT_ERROR, "%s has no histogram: that takes format 2, and sonde_latency_start",
             job->input);
    struct table table = {output_stdout(), job->option[OPTION_JSON], &histogram};
    if (job->option[OPTION_CSV])
        put_text(table.out, "counter,name,row,least,most,count,trust\n");
    if (job->option[OPTION_CSV] || table.json) {
        for (size_t place = 0; next_histogram(job, counts, &place, &histogram);)
            put_rows(&table);
    } else {
        put_text(table.out, "\n");
        put_histograms(job, table.out, counts);
    }
    sonde_counts_close(counts);
    output_close(table.out);
}
