// `sonde profile`
#include "analysis.h"
#include "program.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STACKS = 8000000, MOST_STACKS = 500000000 };

struct view {
    const struct job *job;
    struct sonde_profile_query query;
    struct sonde_profile_result *result;
    struct output *out;
};

struct sonde_profile *read_profile(const struct job *job, const struct sonde_period *window) {
    struct sonde_profile *profile = checked(sonde_profile_open(job->names, job->firmware, window));
    uint64_t most = number_option(job, OPTION_MAX_STACKS, 1, MOST_STACKS, DEFAULT_STACKS);
    sonde_profile_limit_stacks(profile, (size_t)most);
    bool read = sonde_profile_read(profile, job->capture, losses_of(job));
    check_reading(job);
    if (sonde_profile_has_too_many_stacks(profile))
        fail(EXIT_ERROR,
             "%s: more than %s distinct stacks; --max-stacks N allows more, at about 200 bytes "
             "each, and sonde profile --from and --to take a part",
             job->input, grouped(most).text);
    need_memory(read);
    check_calls(job, sonde_profile_calls(profile));
    return profile;
}

const char *choose_event(const struct job *job, const struct sonde_profile *profile, bool calls) {
    const char *wanted = job->option[OPTION_BY], *event;
    if (!wanted)
        return calls && sonde_profile_calls(profile)->events ? NULL
                                                             : sonde_profile_event(profile, 0);
    struct label known = {""};
    for (size_t i = 0; (event = sonde_profile_event(profile, i)); i++) {
        if (strcmp(event, wanted) == 0 || strcmp(event, label("event %s", wanted).text) == 0)
            return event;
        known = label("%s%s\"%s\"", known.text, i ? ", " : "", event);
    }
    if (strcmp(wanted, "cycles") == 0 && calls && sonde_profile_calls(profile)->events)
        return NULL;
    if (strcmp(wanted, "task") == 0 || strcmp(wanted, "core") == 0 || strcmp(wanted, "line") == 0)
        fail(EXIT_USAGE, "--by names a sampled event; use --%ss", wanted);
    fail(EXIT_ERROR, "%s: --by: there are no samples of \"%s\"%s%s", job->input, wanted,
         *known.text ? ", only of " : "", known.text);
}

// ---------------------------------------------------------------- tables

static const char *status_name(const struct view *view, enum sonde_trust trust) {
    return trust == SONDE_EXACT && view->query.event ? "sampled" : sonde_trust_name(trust);
}

static void print_csv(const struct view *view) {
    struct output *out = view->out;
    put_text(out, "function,self,total,calls,samples,status,total_status,core,task,file,line\n");
    for (size_t i = 0; i < view->result->rows; i++) {
        const struct sonde_profile_row *row = &view->result->row[i];
        put_csv(out, row->cost.name);
        put_number(out, ",", row->cost.self);
        put_number(out, ",", row->cost.total);
        put_number(out, view->query.event ? ",," : ",", row->cost.count);
        put_format(out, "%s,%s,%s,", view->query.event ? "" : ",",
                   status_name(view, view->result->self_trust),
                   status_name(view, view->result->total_trust));
        if (view->query.by_core)
            put_number(out, "", row->core);
        put_text(out, ",");
        put_csv(out, row->task ? row->task : "");
        put_text(out, ",");
        put_csv(out, row->cost.file);
        put_text(out, ",");
        if (row->cost.line)
            put_number(out, "", row->cost.line);
        put_text(out, "\n");
    }
}

static void print_json(const struct view *view) {
    struct output *out = view->out;
    for (size_t i = 0; i < view->result->rows; i++) {
        const struct sonde_profile_row *row = &view->result->row[i];
        put_text(out, "{\"function\":");
        put_quoted(out, row->cost.name);
        put_number(out, ",\"self\":", row->cost.self);
        put_number(out, ",\"total\":", row->cost.total);
        put_number(out, view->query.event ? ",\"samples\":" : ",\"calls\":", row->cost.count);
        put_format(out, ",\"status\":\"%s\",\"total_status\":\"%s\"",
                   status_name(view, view->result->self_trust),
                   status_name(view, view->result->total_trust));
        if (view->query.by_core)
            put_number(out, ",\"core\":", row->core);
        if (row->task) {
            put_text(out, ",\"task\":");
            put_quoted(out, row->task);
        }
        if (row->cost.line) {
            put_text(out, ",\"file\":");
            put_quoted(out, row->cost.file);
            put_number(out, ",\"line\":", row->cost.line);
        }
        put_text(out, "}\n");
    }
}

static void print_heading(const struct view *view) {
    const struct sonde_profile_result *r = view->result;
    if (view->query.event)
        put_format(view->out, "About %s %s, from %s samples\n", grouped(r->all).text,
                   view->query.event, grouped(r->samples).text);
    else
        put_format(view->out, "%s, from the call trace\n", duration(view->job, r->all).text);
    if (r->self_trust == SONDE_PARTIAL)
        put_text(view->out, r->self_bounded
                                ? "Partial: any function may also own some of [unattributed].\n"
                                : "Partial: events are missing, so any figure may be too low.\n");
    if (r->self_trust == SONDE_EXACT && r->total_trust != SONDE_EXACT && !view->query.by_line)
        put_text(view->out, "Totals are partial: the callers are not known throughout.\n");
    put_text(view->out, "\n");
}

static void put_share(struct output *out, int width, uint64_t cost, uint64_t all) {
    put_format(out, "%*s %5.1f%%  ", width, grouped(cost).text,
               all ? 100.0 * (double)cost / (double)all : 0);
}

static void print_text(const struct view *view) {
    const struct sonde_profile_result *r = view->result;
    const struct sonde_profile_query *query = &view->query;
    struct output *out = view->out;
    size_t task_width = strlen("task"), count_width = strlen("samples");
    for (size_t i = 0; i < r->rows; i++) {
        if (r->row[i].task && text_width(r->row[i].task) > task_width)
            task_width = text_width(r->row[i].task);
        if (strlen(grouped(r->row[i].cost.count).text) > count_width)
            count_width = strlen(grouped(r->row[i].cost.count).text);
    }
    int width = (int)strlen(grouped(r->all > 9999 ? r->all : 9999).text);
    print_heading(view);
    put_format(out, "%*s %6s  ", width, "self", "");
    if (!query->by_line)
        put_format(out, "%*s %6s  ", width, "total", "");
    put_format(out, "%*s  %s", (int)count_width, query->event ? "samples" : "calls",
               query->by_core ? "core  " : "");
    if (query->by_task)
        put_padded(out, "task", task_width + 2);
    put_text(out, query->by_line ? "line\n" : "function\n");
    for (const struct sonde_profile_row *row = r->row; row < r->row + r->rows; row++) {
        put_share(out, width, row->cost.self, r->all);
        if (!query->by_line)
            put_share(out, width, row->cost.total, r->all);
        put_format(out, "%*s  ", (int)count_width, grouped(row->cost.count).text);
        if (query->by_core)
            put_format(out, "%4u  ", row->core);
        if (row->task)
            put_padded(out, row->task, task_width + 2);
        if (row->cost.kind == SONDE_PROFILE_LINE && row->cost.line)
            put_format(out, "%s:%u in ", row->cost.file, row->cost.line);
        else if (row->cost.kind == SONDE_PROFILE_LINE)
            put_text(out, "[no line] in ");
        put_format(out, "%s\n", row->cost.name);
    }
}

// ---------------------------------------------------------------- folded stacks

// A semicolon would end the frame.
static void put_frame(struct output *out, const struct sonde_profile_cost *cost) {
    bool line = cost->kind == SONDE_PROFILE_LINE;
    for (const char *at = !line ? cost->name : cost->line ? cost->file : "[no line]"; *at; at++)
        put_bytes(out, *at == ';' ? "," : at, 1);
    if (line && cost->line)
        put_number(out, ":", cost->line);
}

static void print_folded(const struct view *view) {
    const struct sonde_profile_result *r = view->result;
    size_t *path = allocate(r->nodes, sizeof *path);
    for (size_t i = 1; i < r->nodes; i++) {
        path[r->node[i].depth] = i;
        if (!r->node[i].cost.self)
            continue;
        for (unsigned depth = 1; depth <= r->node[i].depth; depth++) {
            put_text(view->out, depth > 1 ? ";" : "");
            put_frame(view->out, &r->node[path[depth]].cost);
        }
        put_number(view->out, " ", r->node[i].cost.self);
        put_text(view->out, "\n");
    }
    free(path);
}

// ---------------------------------------------------------------- the command

static struct sonde_profile_query read_query(const struct job *job) {
    char *const *option = job->option;
    bool tables = option[OPTION_CSV] || option[OPTION_JSON];
    if (tables + !!option[OPTION_FOLDED] + !!option[OPTION_PPROF] > 1)
        fail(EXIT_USAGE, "choose one of --csv, --json, --folded and --pprof");
    if (!job->firmware)
        fail(EXIT_USAGE, "profile needs the program that ran: --elf FILE");
    if (!defines_family(job, SONDE_NAMES_CALLS) && !defines_family(job, SONDE_NAMES_SAMPLES))
        fail(EXIT_ERROR,
             "%s: no class is defined as \"calls\" or \"samples\"; give --names a file with a row "
             "such as class,,0,program,calls",
             job->input);
    if (option[OPTION_LINES] && !has_lines(job))
        fail(EXIT_ERROR, "--lines: the ELF has no source lines; compile with -g, and do not strip");
    uint64_t core = 0;
    const char *end = option[OPTION_CORE] ? scan_number(option[OPTION_CORE], &core) : "";
    if (!end || *end || core > UINT8_MAX)
        fail(EXIT_USAGE, "--core %s is not within 0-255", option[OPTION_CORE]);
    return (struct sonde_profile_query){.by_core = option[OPTION_CORES],
                                        .by_task = option[OPTION_TASKS],
                                        .by_line = option[OPTION_LINES],
                                        .one_core = option[OPTION_CORE],
                                        .core = (unsigned)core,
                                        .task = option[OPTION_TASK]};
}

static void tell_limits(const struct view *view, bool status_shown) {
    const struct sonde_profile_result *r = view->result;
    const char *input = view->job->input;
    if (r->self_trust == SONDE_UNKNOWN)
        warn("%s: note: there are no calls and no samples; was their source and class on?", input);
    else if (!r->rows)
        warn("%s: note: nothing ran in this selection; --cores and --tasks list what did", input);
    if (r->unweighed)
        warn("%s: note: %s samples count for nothing, since their period is not in the capture",
             input, grouped(r->unweighed).text);
    if (r->self_trust == SONDE_PARTIAL && !status_shown)
        warn("%s: note: the profile is partial", input);
    uint64_t unnamed = 0;
    for (size_t i = 0; i < r->rows; i++)
        unnamed += r->row[i].cost.kind == SONDE_PROFILE_NO_SYMBOL ? r->row[i].cost.self : 0;
    if (view->query.event && unnamed > r->all / 4)
        warn(
            "%s: warning: %.0f%% of the samples lie outside the ELF's functions: is it the program "
            "that ran?",
            input, 100.0 * (double)unnamed / (double)r->all);
}

// A core that hangs in a loop makes no more calls.
static void tell_silence(const struct view *view, uint64_t calls_end, struct sonde_period window) {
    const struct sonde_capture_summary *summary = view->job->summary;
    uint64_t trace_end = summary->flushed ? summary->report.time : summary->last_time;
    uint64_t first = max_of(calls_end, window.first), last = min_of(trace_end, window.last);
    if (!view->query.event && first < last && last - first > view->result->all / 100)
        warn("%s: note: a core makes no call or return after cycle %s, so the profile lacks its "
             "last %s cycles; PC samples show those",
             view->job->input, grouped(calls_end).text, grouped(last - first).text);
}

void run_profile(const struct job *job) {
    char *const *option = job->option;
    struct view view = {.job = job, .query = read_query(job)};
    view.out = option[OPTION_PPROF] ? result_file(job, option[OPTION_PPROF]) : output_stdout();
    struct sonde_period window = selected_window(job);
    struct sonde_profile *profile = read_profile(job, &window);
    view.query.event = choose_event(job, profile, !view.query.by_line);
    if (view.query.by_line && !view.query.event)
        fail(EXIT_ERROR, "%s: --lines needs PC samples, and there are none", job->input);
    view.query.by_line |= option[OPTION_PPROF] && view.query.event;
    view.result = checked(sonde_profile_result(profile, &view.query));
    tell_limits(&view, !option[OPTION_FOLDED] && !option[OPTION_PPROF]);
    tell_silence(&view, sonde_profile_calls_end(profile), window);
    if (option[OPTION_PPROF])
        write_pprof(view.out, view.result, view.query.event);
    else if (option[OPTION_FOLDED])
        print_folded(&view);
    else if (option[OPTION_CSV])
        print_csv(&view);
    else if (option[OPTION_JSON])
        print_json(&view);
    else if (view.result->rows)
        print_text(&view);
    output_close(view.out);
    if (option[OPTION_PPROF])
        result_commit();
    sonde_profile_free(view.result);
    sonde_profile_close(profile);
}
