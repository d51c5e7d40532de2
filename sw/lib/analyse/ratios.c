// Ratios of counters, each over the time that both counts cover.
#include "counts_state.h"

// A task's slice leaves out the time before its load, so both counters must have had the same.
static bool have_same_slices(const struct counter *a, const struct counter *b, uint64_t since) {
    return max64(a->earlier_slice, b->earlier_slice) <= since &&
           max64(a->slice, since) == max64(b->slice, since);
}

static void add_to_ratio(struct sonde_counts *counts, const struct sonde_names_ratio *ratio,
                         struct joint *joint, uint64_t time) {
    const unsigned of[2] = {ratio->numerator, ratio->denominator};
    uint64_t count[2];
    bool unbroken =
        have_same_slices(&counts->counter[of[0]], &counts->counter[of[1]], joint->place);
    for (unsigned i = 0; i < 2; i++)
        if (counts->counter[of[i]].reading.place != counts->place)
            return;
    for (unsigned i = 0; i < 2; i++) {
        count[i] = counts->total[of[i]].count - joint->count[i];
        unbroken &= counts->counter[of[i]].breaks == joint->breaks[i];
        joint->count[i] = counts->total[of[i]].count;
        joint->breaks[i] = counts->counter[of[i]].breaks;
    }
    if (unbroken) {
        joint->sum.numerator += count[0];
        joint->sum.denominator += count[1];
        joint->sum.cycles += joint->place ? time - joint->time : 0;
    }
    joint->time = time;
    joint->place = counts->place;
}

void sondelib_add_to_ratios(struct sonde_counts *counts, uint64_t time) {
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(counts->names, i)); i++)
        add_to_ratio(counts, ratio, &counts->joint[i], time);
}

void sondelib_restart_ratios(struct sonde_counts *counts, unsigned c) {
    const struct sonde_names_ratio *ratio;
    counts->counter[c].breaks++;
    for (unsigned i = 0; (ratio = sonde_names_ratio(counts->names, i)); i++)
        if (ratio->numerator == c || ratio->denominator == c)
            counts->joint[i].sum = (struct sonde_counts_ratio){0};
}

struct sonde_counts_ratio sondelib_divided(const struct sonde_names_ratio *ratio,
                                           struct sonde_counts_ratio result) {
    if (result.denominator)
        result.value = ratio->scale * (double)result.numerator / (double)result.denominator;
    else
        result.trust = SONDE_UNKNOWN;
    return result;
}

struct sonde_counts_ratio sonde_counts_interval_ratio(const struct sonde_counts *counts,
                                                      unsigned index) {
    const struct sonde_names_ratio *ratio = sonde_names_ratio(counts->names, index);
    if (!ratio)
        return (struct sonde_counts_ratio){0};
    const struct sonde_counts_interval *a = &counts->interval[ratio->numerator];
    const struct sonde_counts_interval *b = &counts->interval[ratio->denominator];
    const struct counter *above = &counts->counter[ratio->numerator];
    const struct counter *below = &counts->counter[ratio->denominator];
    enum sonde_trust trust = sonde_trust_least(a->trust, b->trust);
    // Partial counts may each lack another part of the interval, unless they are of one slice.
    bool same_time =
        above->since == below->since &&
        (trust == SONDE_EXACT || (above->slice == counts->place && below->slice == counts->place));
    if (trust == SONDE_UNKNOWN || !same_time)
        return (struct sonde_counts_ratio){.cycles = min64(a->cycles, b->cycles)};
    return sondelib_divided(ratio,
                            (struct sonde_counts_ratio){trust, 0, a->count, b->count, b->cycles});
}

struct sonde_counts_ratio sonde_counts_total_ratio(const struct sonde_counts *counts,
                                                   unsigned index) {
    const struct sonde_names_ratio *ratio = sonde_names_ratio(counts->names, index);
    if (!ratio)
        return (struct sonde_counts_ratio){0};
    struct sonde_counts_ratio sum = counts->joint[index].sum;
    const struct sonde_counts_total *a = &counts->total[ratio->numerator];
    const struct sonde_counts_total *b = &counts->total[ratio->denominator];
    bool of_both_totals = counts->counter[ratio->numerator].reading.place ==
                          counts->counter[ratio->denominator].reading.place;
    sum.trust = of_both_totals ? sonde_trust_least(a->trust, b->trust) : SONDE_PARTIAL;
    if (sum.trust == SONDE_EXACT) // a sample within a task's slice breaks the sum, but no total
        sum = (struct sonde_counts_ratio){SONDE_EXACT, 0, a->count, b->count,
                                          min64(a->cycles, b->cycles)};
    return sondelib_divided(ratio, sum);
}
