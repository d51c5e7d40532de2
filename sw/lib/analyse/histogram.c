// Makes a histogram of a latency monitor's note and the totals of its counters.
#include "../../driver/sonde_latency_regs.h"
#include "../decode/layout.h"
#include "../firmware/program.h"
#include "sonde_histogram.h"

// The note is a copy of the registers, then the counters' line, then the name.
enum { NOTE_LINE = SONDE_LATENCY_LAST_HI + 4, NOTE_NAME = NOTE_LINE + 4, NAME_BYTES = 64 };
enum { MODE_SUM = 1, MODE_HIGH = 2 }; // the same for lines that are 0 or 1

#define SETTING(note, name, field)                                                                 \
    ((load32((note)->data + SONDE_LATENCY_##name) & SONDE_LATENCY_##name##_##field##_MASK) >>      \
     SONDE_LATENCY_##name##_##field##_LSB)

static bool is_latency_note(const struct sonde_capture_note *note) {
    if (note->kind != SONDE_CAPTURE_NOTE_ADAPTER || note->bytes < NOTE_NAME)
        return false;
    unsigned bins = SETTING(note, PARAMETERS, BINS);
    return load32(note->data + SONDE_LATENCY_ID) == SONDE_LATENCY_ID_RESET &&
           SETTING(note, VERSION, MAJOR) ==
               SONDE_LATENCY_VERSION_RESET >> SONDE_LATENCY_VERSION_MAJOR_LSB &&
           bins >= 2 && bins <= SONDE_HISTOGRAM_MAX_BINS &&
           SETTING(note, PARAMETERS, RANGE_BITS) <= 64 &&
           note->index + bins + 2 <= SONDE_CAPTURE_MAX_COUNTERS;
}

static void read_settings(const struct sonde_capture_note *note,
                          struct sonde_histogram *histogram) {
    unsigned range_bits = SETTING(note, PARAMETERS, RANGE_BITS);
    sondelib_printable(histogram->name, (const char *)note->data + NOTE_NAME,
                       min64(note->bytes - NOTE_NAME, NAME_BYTES));
    histogram->first_counter = note->index;
    histogram->counters = SETTING(note, PARAMETERS, BINS) + 2;
    histogram->reads = SETTING(note, CONTROL, READS);
    histogram->writes = SETTING(note, CONTROL, WRITES);
    histogram->hang_cycles = SETTING(note, HANG, CYCLES);
    histogram->first_address = load64(note->data + SONDE_LATENCY_FIRST_LO);
    histogram->last_address = load64(note->data + SONDE_LATENCY_LAST_LO);
    histogram->has_range =
        range_bits > 0 && (histogram->first_address != 0 ||
                           histogram->last_address != UINT64_MAX >> (64 - range_bits));
}

// The monitor gives this value to all longer latencies too.
static uint64_t ceiling_of(const struct sonde_capture_note *note) {
    return UINT64_C(1) << SETTING(note, PARAMETERS, LATENCY_BITS);
}

// The least latency of any bin but the first.
static uint64_t edge_of(const struct sonde_capture_note *note, unsigned bin) {
    bool one_step_each = SETTING(note, CONTROL, LINEAR) || bin < 2;
    uint64_t steps = one_step_each ? bin : (uint64_t)(2 + bin % 2) << (bin / 2 - 1);
    return (SETTING(note, CONTROL, OFFSET) + steps) << SETTING(note, CONTROL, SHIFT);
}

static void lay_bins_out(const struct sonde_capture_note *note, struct sonde_histogram *histogram) {
    unsigned last = 0;
    while (last + 1 < SETTING(note, PARAMETERS, BINS) &&
           edge_of(note, last + 1) <= ceiling_of(note)) {
        histogram->bin[last].most = edge_of(note, last + 1) - 1;
        last++;
        histogram->bin[last].least = edge_of(note, last);
    }
    histogram->bin[last].most = SONDE_HISTOGRAM_UNBOUNDED;
    histogram->bins = last + 1;
}

// A counter that was set to something else since the monitor's start says nothing about it.
static struct sonde_figure count_of(const struct sonde_capture_note *note,
                                    const struct sonde_capture_header *header,
                                    const struct sonde_counts_total *totals, unsigned counter) {
    const struct sonde_capture_counter *setting = &header->counter[counter];
    bool is_the_monitors = setting->line == load32(note->data + NOTE_LINE) &&
                           (setting->mode == MODE_SUM || setting->mode == MODE_HIGH);
    if (setting->known && !is_the_monitors)
        return (struct sonde_figure){0, SONDE_UNKNOWN};
    return (struct sonde_figure){totals[counter].count, totals[counter].trust};
}

static void count(const struct sonde_capture_note *note, const struct sonde_capture_header *header,
                  const struct sonde_counts_total *totals, struct sonde_histogram *histogram) {
    unsigned first = histogram->first_counter, after = first + histogram->counters;
    struct sonde_figure *all = &histogram->transactions;
    histogram->untimed = count_of(note, header, totals, after - 2);
    histogram->hangs = count_of(note, header, totals, after - 1);
    bool all_timed = histogram->untimed.trust == SONDE_EXACT && histogram->untimed.value == 0;
    all->trust = all_timed ? SONDE_EXACT : SONDE_PARTIAL;
    for (unsigned b = 0; b < histogram->bins; b++) {
        struct sonde_figure *count = &histogram->bin[b].count;
        *count = count_of(note, header, totals, first + b);
        all->trust = sonde_trust_least(all->trust, count->trust);
        // Bins whose last records differ cover different times.
        if (totals[first + b].last != totals[after - 2].last)
            all->trust = sonde_trust_least(all->trust, SONDE_PARTIAL);
        if (__builtin_add_overflow(all->value, count->value, &all->value))
            all->trust = SONDE_UNKNOWN;
    }
}

// The bin of the transaction that has this many slower ones. There must be such a transaction.
static const struct sonde_histogram_bin *bin_below(const struct sonde_histogram *histogram,
                                                   uint64_t slower) {
    const struct sonde_histogram_bin *bin = &histogram->bin[histogram->bins - 1];
    for (; bin->count.value <= slower; bin--)
        slower -= bin->count.value;
    return bin;
}

// The register holds the longest latency only in the note of a stop. The bins must agree with it:
// they lack a transaction if it is beyond them, and have counted something else if it is short.
static struct sonde_histogram_range longest_timed(const struct sonde_capture_note *note,
                                                  struct sonde_histogram *histogram) {
    struct sonde_figure *all = &histogram->transactions;
    struct sonde_histogram_range of_bins = {0};
    if (all->trust != SONDE_UNKNOWN && all->value > 0) {
        const struct sonde_histogram_bin *top = bin_below(histogram, 0);
        of_bins = (struct sonde_histogram_range){all->trust, top->least, top->most};
    }
    if (SETTING(note, CONTROL, ENABLE))
        return of_bins;
    uint64_t longest = SETTING(note, LONGEST, CYCLES);
    if (longest < of_bins.least)
        all->trust = SONDE_UNKNOWN;
    if (longest > of_bins.most)
        all->trust = sonde_trust_least(all->trust, SONDE_PARTIAL);
    if (longest == 0 && (all->trust == SONDE_UNKNOWN || all->value == 0))
        return (struct sonde_histogram_range){0};
    if (longest >= ceiling_of(note))
        return (struct sonde_histogram_range){SONDE_PARTIAL, longest, SONDE_HISTOGRAM_UNBOUNDED};
    return (struct sonde_histogram_range){SONDE_EXACT, longest, longest};
}

static void find_percentiles(struct sonde_histogram *histogram, uint64_t longest) {
    static const unsigned permille[SONDE_HISTOGRAM_PERCENTILES] = {500, 900, 990, 999};
    const struct sonde_figure *all = &histogram->transactions;
    for (unsigned p = 0; p < SONDE_HISTOGRAM_PERCENTILES; p++) {
        histogram->percentile[p].permille = permille[p];
        if (all->trust == SONDE_UNKNOWN || all->value == 0)
            continue;
        unsigned rest = 1000 - permille[p];
        uint64_t slower = all->value / 1000 * rest + all->value % 1000 * rest / 1000;
        const struct sonde_histogram_bin *bin = bin_below(histogram, slower);
        histogram->percentile[p].latency =
            (struct sonde_histogram_range){all->trust, bin->least, min64(bin->most, longest)};
    }
}

static bool is_none(struct sonde_figure figure) {
    return figure.trust == SONDE_EXACT && figure.value == 0;
}

bool sonde_histogram_of(const struct sonde_capture_note *note,
                        const struct sonde_capture_header *header,
                        const struct sonde_counts_total *totals,
                        struct sonde_histogram *histogram) {
    if (!is_latency_note(note))
        return false;
    *histogram = (struct sonde_histogram){0};
    read_settings(note, histogram);
    lay_bins_out(note, histogram);
    count(note, header, totals, histogram);
    struct sonde_histogram_range *maximum = &histogram->maximum;
    *maximum = longest_timed(note, histogram);
    find_percentiles(histogram, maximum->most);

    // What was untimed, or has hung and may never end, can be longer than any that was timed.
    bool stopped = !SETTING(note, CONTROL, ENABLE);
    bool hung = stopped ? SETTING(note, LONGEST, HUNG) : !is_none(histogram->hangs);
    if (hung || !is_none(histogram->untimed))
        maximum->trust = sonde_trust_least(maximum->trust, SONDE_PARTIAL);
    if (maximum->trust == SONDE_PARTIAL)
        maximum->most = SONDE_HISTOGRAM_UNBOUNDED;
    if (histogram->transactions.trust == SONDE_UNKNOWN)
        histogram->transactions.value = 0;
    for (unsigned b = 0; b < histogram->bins; b++)
        histogram->bin[b].count.trust = histogram->transactions.trust;
    return true;
}
