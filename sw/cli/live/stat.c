// `sonde stat`
#include "frames.h"
#include "wording.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

static bool is_shown(const struct frames *frames, unsigned counter) {
    return frames->count[counter].trust != SONDE_UNKNOWN;
}

static struct label rate_label(const struct job *job, struct sonde_counts_interval count) {
    double rate = (double)count.count / (double)count.cycles;
    if (!job->header->rate_hz)
        return label("%.6f /cycle", rate);
    return label("%s /s", grouped((uint64_t)llround(rate * (double)job->header->rate_hz)).text);
}

// Each ratio stands beside its numerator, as in `sonde counters`.
static unsigned put_count(struct output *out, const struct frames *frames, unsigned c, bool rates,
                          size_t width) {
    const struct job *job = frames->session->job;
    struct sonde_counts_interval count = frames->count[c];
    struct label name = label("%s%s", counter_label(job, c).text, partial_mark(count.trust));
    put_format(out, "%20s      %s", (rates ? rate_label(job, count) : grouped(count.count)).text,
               name.text);
    unsigned ratios = 0;
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(job->names, i)); i++) {
        if (ratio->numerator != c || frames->ratio[i].trust == SONDE_UNKNOWN)
            continue;
        put_text(out, ratios ? "\n" : "");
        put_padded(out, "", ratios++ ? 26 + width : width - min_of(width, text_width(name.text)));
        put_format(out, "  # %9.3f  %s%s", frames->ratio[i].value, ratio->name,
                   partial_mark(frames->ratio[i].trust));
    }
    put_text(out, "\n");
    return ratios ? ratios : 1;
}

unsigned put_counts(struct output *out, const struct frames *frames, bool rates,
                    unsigned most_lines) {
    size_t width = 0;
    unsigned lines = 0;
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++)
        if (is_shown(frames, c))
            width = max_of(width, text_width(counter_label(frames->session->job, c).text));
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS && lines < most_lines; c++)
        if (is_shown(frames, c))
            lines += put_count(out, frames, c, rates, width);
    return lines;
}

static void print_text(struct output *out, const struct frames *frames) {
    put_format(out, "\n Counts in %s, up to cycle %s:\n\n",
               duration(frames->session->job, frames->cycles).text, grouped(frames->cycle).text);
    put_counts(out, frames, false, UINT_MAX);
}

static void print_csv(struct output *out, const struct frames *frames) {
    const struct sonde_names *names = frames->session->job->names;
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++) {
        if (!is_shown(frames, c))
            continue;
        const char *name = sonde_names_get(names, SONDE_NAMES_COUNTER, c);
        put_format(out, "%" PRIu64 ",%" PRIu64 ",%u,", frames->cycle, frames->count[c].cycles, c);
        put_csv(out, name ? name : "");
        put_format(out, ",%" PRIu64 ",%s\n", frames->count[c].count,
                   sonde_trust_name(frames->count[c].trust));
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(names, i)); i++) {
        if (frames->ratio[i].trust == SONDE_UNKNOWN)
            continue;
        put_format(out, "%" PRIu64 ",%" PRIu64 ",,", frames->cycle, frames->ratio[i].cycles);
        put_csv(out, ratio->name);
        put_format(out, ",%.9g,%s\n", frames->ratio[i].value,
                   sonde_trust_name(frames->ratio[i].trust));
    }
}

static void print_json(struct output *out, const struct frames *frames) {
    const struct sonde_names *names = frames->session->job->names;
    const char *comma = "";
    put_format(out, "{\"cycle\":%" PRIu64 ",\"counters\":[", frames->cycle);
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++) {
        if (!is_shown(frames, c))
            continue;
        const char *name = sonde_names_get(names, SONDE_NAMES_COUNTER, c);
        put_format(out, "%s{\"counter\":%u%s", comma, c, name ? ",\"name\":" : "");
        if (name)
            put_quoted(out, name);
        put_format(out, ",\"value\":%" PRIu64 ",\"interval\":%" PRIu64 ",\"trust\":\"%s\"}",
                   frames->count[c].count, frames->count[c].cycles,
                   sonde_trust_name(frames->count[c].trust));
        comma = ",";
    }
    put_text(out, "],\"ratios\":[");
    comma = "";
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(names, i)); i++) {
        if (frames->ratio[i].trust == SONDE_UNKNOWN)
            continue;
        put_format(out, "%s{\"name\":", comma);
        put_quoted(out, ratio->name);
        put_format(out, ",\"value\":%.9g,\"interval\":%" PRIu64 ",\"trust\":\"%s\"}",
                   frames->ratio[i].value, frames->ratio[i].cycles,
                   sonde_trust_name(frames->ratio[i].trust));
        comma = ",";
    }
    put_text(out, "]}\n");
}

enum exit_code run_stat(struct job *job) {
    char *const *option = job->option;
    double time = seconds_option(job, OPTION_TIME, option[OPTION_INTERVAL] ? INFINITY : 1);
    double interval = seconds_option(job, OPTION_INTERVAL, time);
    struct frames *frames = frames_open(session_prepare(job), false, interval);
    struct output *out = output_stdout();
    bool has_counts = false;
    if (option[OPTION_CSV])
        put_text(out, "cycle,interval,counter,name,value,trust\n");
    double next = link_now(), end = next + time;
    do {
        next = fmax(next + interval, link_now());
        // No sliver is left for a last interval.
        next = next > end - interval / 100 ? end : next;
        frames_next(frames, next);
        if (frames->cycles)
            (option[OPTION_CSV]    ? print_csv
             : option[OPTION_JSON] ? print_json
                                   : print_text)(out, frames);
        has_counts |= frames->cycles != 0;
        output_flush(out);
    } while (!interruptions() && next < end);
    output_close(out);
    frames_close(frames);
    if (!has_counts)
        session_fail(frames->session, frames->run ? "Sonde's time stands still"
                                                  : "no two records of these counters came");
    return EXIT_OK;
}
