// `sonde diff`
#include "analysis.h"
#include "program.h"
#include "sonde_diff.h"
#include "wording.h"

#include <string.h>

static void add_spans(struct sonde_diff *diff, enum sonde_diff_side side, const struct job *job) {
    struct selection selection;
    selection_parse(&selection, job);
    struct sonde_durations *durations = durations_of(&selection);
    const struct sonde_durations_row *row;
    for (size_t i = 0; (row = sonde_durations_row(durations, i)); i++) {
        struct label name = span_name(job, &row->example);
        if (row->example.lane.has_task)
            name = label("%s in %s", name.text, task_name(job, row->example.lane.task).text);
        need_memory(sonde_diff_add_span(diff, side, name.text, row));
    }
    if (sonde_durations_left_out(durations))
        warn("%s: note: spans beyond the first %d names are not compared", job->input,
             SONDE_SPANS_MAX_NAMES);
    sonde_durations_close(durations);
}

// Both sides must measure alike: by their calls if both have them, or else by the same samples.
static void add_functions(struct sonde_diff *diff, const struct job jobs[SONDE_DIFF_SIDES]) {
    struct sonde_profile *profile[SONDE_DIFF_SIDES];
    bool calls = true;
    for (enum sonde_diff_side side = 0; side < SONDE_DIFF_SIDES; side++) {
        profile[side] = read_profile(&jobs[side], NULL);
        calls &= sonde_profile_calls(profile[side])->events != 0;
    }
    struct sonde_profile_query query = {.event =
                                            choose_event(jobs, profile[SONDE_DIFF_OLD], calls)};
    for (enum sonde_diff_side side = 0; side < SONDE_DIFF_SIDES; side++) {
        struct sonde_profile_result *result = checked(sonde_profile_result(profile[side], &query));
        if (result->self_trust == SONDE_UNKNOWN)
            warn("%s: note: there are no %s%s to compare", jobs[side].input,
                 query.event ? "samples of " : "calls", query.event ? query.event : "");
        else if (query.event && side == SONDE_DIFF_NEW)
            warn("note: the functions' figures are estimates from samples of %s", query.event);
        need_memory(sonde_diff_add_profile(diff, side, result, query.event));
        sonde_profile_free(result);
    }
    for (enum sonde_diff_side side = 0; side < SONDE_DIFF_SIDES; side++)
        sonde_profile_close(profile[side]);
}

// ---------------------------------------------------------------- printing

// A row's figures as text, each "" where it is unknown.
struct cells {
    struct label old, now, change, percent;
};

static struct label number(const struct sonde_diff_row *row, long double value, bool plain) {
    if (row->kind == SONDE_DIFF_RATIO)
        return label(plain ? "%.9Lg" : "%.5Lg", value);
    if (plain || value > (long double)UINT64_MAX)
        return label("%.0Lf", value);
    return grouped((uint64_t)value);
}

static struct cells cells_of(const struct sonde_diff_row *row, bool plain) {
    const struct sonde_diff_value *old = &row->side[SONDE_DIFF_OLD];
    const struct sonde_diff_value *now = &row->side[SONDE_DIFF_NEW];
    struct cells cells = {{""}, {""}, {""}, {""}};
    if (old->trust)
        cells.old = number(row, old->value, plain);
    if (now->trust)
        cells.now = number(row, now->value, plain);
    if (!old->trust || !now->trust)
        return cells;
    long double change = now->value - old->value;
    const char *sign = change < 0 ? "-" : change > 0 && !plain ? "+" : "";
    cells.change = label("%s%s", sign, number(row, change < 0 ? -change : change, plain).text);
    if (old->value > 0)
        cells.percent = label(plain ? "%.4Lf" : "%+.1Lf%%", 100 * change / old->value);
    return cells;
}

static void print_csv(struct output *out, const struct sonde_diff *diff) {
    put_text(out, "kind,name,measure,old,new,change,percent,old_status,new_status,verdict,limit\n");
    const struct sonde_diff_row *row;
    for (size_t i = 0; (row = sonde_diff_row(diff, i)); i++) {
        struct cells cells = cells_of(row, true);
        put_format(out, "%s,", sonde_diff_kind_name(row->kind));
        put_csv(out, row->name);
        put_format(out, ",%s,%s,%s,%s,%s,%s,%s,%s,", row->measure, cells.old.text, cells.now.text,
                   cells.change.text, cells.percent.text,
                   sonde_trust_name(row->side[SONDE_DIFF_OLD].trust),
                   sonde_trust_name(row->side[SONDE_DIFF_NEW].trust),
                   sonde_diff_verdict_name(row->verdict));
        put_csv(out, row->limit ? row->limit : "");
        put_text(out, "\n");
    }
}

static const char *or_else(const struct label *cell, const char *otherwise) {
    return *cell->text ? cell->text : otherwise;
}

static void print_json(struct output *out, const struct sonde_diff *diff) {
    const struct sonde_diff_row *row;
    for (size_t i = 0; (row = sonde_diff_row(diff, i)); i++) {
        struct cells cells = cells_of(row, true);
        put_format(out, "{\"kind\":\"%s\",\"name\":", sonde_diff_kind_name(row->kind));
        put_quoted(out, row->name);
        put_format(out,
                   ",\"measure\":\"%s\",\"old\":%s,\"new\":%s,\"change\":%s,\"percent\":%s,"
                   "\"old_status\":\"%s\",\"new_status\":\"%s\"",
                   row->measure, or_else(&cells.old, "null"), or_else(&cells.now, "null"),
                   or_else(&cells.change, "null"), or_else(&cells.percent, "null"),
                   sonde_trust_name(row->side[SONDE_DIFF_OLD].trust),
                   sonde_trust_name(row->side[SONDE_DIFF_NEW].trust));
        if (row->limit) {
            put_format(out,
                       ",\"verdict\":\"%s\",\"limit\":", sonde_diff_verdict_name(row->verdict));
            put_quoted(out, row->limit);
        }
        put_text(out, "}\n");
    }
}

static bool is_partial(const struct sonde_diff_row *row) {
    return row->side[SONDE_DIFF_OLD].trust == SONDE_PARTIAL ||
           row->side[SONDE_DIFF_NEW].trust == SONDE_PARTIAL;
}

static bool is_shown(const struct sonde_diff_row *row) {
    const struct sonde_diff_value *old = &row->side[SONDE_DIFF_OLD];
    const struct sonde_diff_value *now = &row->side[SONDE_DIFF_NEW];
    return old->value != now->value || old->trust != now->trust || row->verdict > SONDE_DIFF_WITHIN;
}

static void print_row(struct output *out, const struct sonde_diff_row *row, int width) {
    struct cells cells = cells_of(row, false);
    put_format(out, "%*s  %*s  %*s  %8s  %-7s  ", width, or_else(&cells.old, "unknown"), width,
               or_else(&cells.now, "unknown"), width, cells.change.text, cells.percent.text,
               row->measure);
    put_text(out, row->name);
    put_text(out, is_partial(row) ? " (partial)" : "");
    if (row->verdict > SONDE_DIFF_WITHIN) {
        put_text(out, row->verdict == SONDE_DIFF_EXCEEDED ? "  EXCEEDS " : "  may exceed ");
        put_text(out, row->limit);
    }
    put_text(out, "\n");
}

static void print_text(struct output *out, const struct sonde_diff *diff) {
    const struct sonde_diff_row *row;
    uint64_t width = strlen("unknown"), alike = 0, partial = 0;
    for (size_t i = 0; (row = sonde_diff_row(diff, i)); i++) {
        struct cells cells = cells_of(row, false);
        width = max_of(max_of(width, strlen(cells.change.text)),
                       max_of(strlen(cells.old.text), strlen(cells.now.text)));
    }
    enum sonde_diff_kind kind = SONDE_DIFF_KINDS;
    for (size_t i = 0; (row = sonde_diff_row(diff, i)); i++) {
        if (!is_shown(row)) {
            alike += row->side[SONDE_DIFF_OLD].trust != SONDE_UNKNOWN;
            partial += is_partial(row);
            continue;
        }
        if (row->kind != kind)
            put_format(out, "%s%*s  %*s  %*s  %8s  %-7s  %s\n",
                       kind == SONDE_DIFF_KINDS ? "" : "\n", (int)width, "old", (int)width, "new",
                       (int)width, "change", "", "measure", sonde_diff_kind_name(row->kind));
        kind = row->kind;
        print_row(out, row, (int)width);
    }
    put_format(out, "%sFigures that are alike in both: %s", kind == SONDE_DIFF_KINDS ? "" : "\n",
               grouped(alike).text);
    put_text(out, partial ? label(", of which %s partial\n", grouped(partial).text).text : "\n");
}

// ---------------------------------------------------------------- the command

static struct sonde_diff *read_limits(const struct job *job) {
    struct sonde_diff *diff = checked(sonde_diff_open());
    const struct repeated *limits = &job->values[OPTION_LIMIT];
    struct sonde_decode_error error;
    for (size_t i = 0; i < limits->count; i++)
        if (!sonde_diff_add_limit(diff, limits->value[i], &error))
            fail(EXIT_USAGE, "%s", error.message);
    return diff;
}

static void check_programs(const struct job *job) {
    char *const *option = job->option;
    if (!option[OPTION_ELF] && !option[OPTION_OLD_ELF] != !option[OPTION_NEW_ELF])
        fail(EXIT_USAGE, "give both --old-elf and --new-elf, or --elf for the same program");
    if (option[OPTION_BY] && !option[OPTION_ELF] && !option[OPTION_OLD_ELF])
        fail(EXIT_USAGE, "--by needs the programs: --old-elf FILE and --new-elf FILE");
    size_t for_every_core = 0;
    for (size_t i = 0; i < job->values[OPTION_ELF].count; i++)
        for_every_core +=
            read_file_option(job->values[OPTION_ELF].value[i]).core == SONDE_FIRMWARE_EVERY_CORE;
    if (for_every_core > 1)
        fail(EXIT_USAGE, "each --elf serves both captures: use --old-elf and --new-elf for two "
                         "builds, or --elf N=FILE for two cores");
}

static enum exit_code tell_verdict(const struct sonde_diff *diff) {
    uint64_t count[SONDE_DIFF_EXCEEDED + 1] = {0};
    const struct sonde_diff_row *row;
    for (size_t i = 0; (row = sonde_diff_row(diff, i)); i++)
        count[row->verdict]++;
    if (count[SONDE_DIFF_UNDECIDED])
        warn("figures too partial to hold to their limit: %s",
             grouped(count[SONDE_DIFF_UNDECIDED]).text);
    if (count[SONDE_DIFF_EXCEEDED])
        warn("figures that exceed their limit: %s", grouped(count[SONDE_DIFF_EXCEEDED]).text);
    return count[SONDE_DIFF_EXCEEDED]    ? EXIT_EXCEEDED
           : count[SONDE_DIFF_UNDECIDED] ? EXIT_DAMAGED
                                         : EXIT_OK;
}

enum exit_code run_diff(const struct job *job, void (*open_side)(struct job *job)) {
    struct sonde_diff *diff = read_limits(job);
    check_programs(job);
    struct job jobs[SONDE_DIFF_SIDES] = {*job, *job};
    jobs[SONDE_DIFF_NEW].operand = job->second_operand;
    for (enum sonde_diff_side side = 0; side < SONDE_DIFF_SIDES; side++) {
        enum option_id own = side == SONDE_DIFF_OLD ? OPTION_OLD_ELF : OPTION_NEW_ELF;
        if (job->option[own])
            jobs[side].values[OPTION_ELF] = job->values[own];
        open_side(&jobs[side]);
        struct sonde_counts *counts = for_each_record(&jobs[side], NULL, NULL);
        need_memory(sonde_diff_add_counts(diff, side, counts, jobs[side].names));
        sonde_counts_close(counts);
        if (sonde_spans_defined(jobs[side].names))
            add_spans(diff, side, &jobs[side]);
    }
    if (jobs->firmware)
        add_functions(diff, jobs);
    else if (defines_family(jobs, SONDE_NAMES_CALLS) || defines_family(jobs, SONDE_NAMES_SAMPLES))
        warn("note: functions are compared only with --elf, or --old-elf and --new-elf");
    struct sonde_decode_error error;
    if (!sonde_diff_finish(diff, &error))
        fail(EXIT_ERROR, "%s", error.message);
    struct output *out = output_stdout();
    (job->option[OPTION_CSV]    ? print_csv
     : job->option[OPTION_JSON] ? print_json
                                : print_text)(out, diff);
    output_close(out);
    enum exit_code code = tell_verdict(diff);
    sonde_diff_close(diff);
    for (enum sonde_diff_side side = 0; side < SONDE_DIFF_SIDES; side++) {
        if (code == EXIT_OK && jobs[side].summary->damaged)
            code = EXIT_DAMAGED;
        close_inputs(&jobs[side]);
    }
    return code;
}
