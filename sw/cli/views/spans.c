// `sonde spans`
#include "analysis.h"
#include "output.h"
#include "wording.h"

#include <stdlib.h>

struct listing {
    const struct job *job;
    struct output *out;
    bool tasks;
};

static void put_time(struct output *out, const char *before, bool known, uint64_t time,
                     const char *unknown) {
    put_text(out, before);
    if (known)
        put_number(out, "", time);
    else
        put_text(out, unknown);
}

static void put_csv_span(void *context, const struct sonde_span *span) {
    const struct listing *listing = context;
    struct output *out = listing->out;
    put_number(out, "", span->lane.source);
    put_number(out, ",", span->lane.channel);
    put_number(out, ",", span->lane.event_class);
    put_text(out, ",");
    put_csv(out, span_name(listing->job, span).text);
    put_time(out, ",", span->status != SONDE_SPAN_NO_BEGIN, span->begin, "");
    put_time(out, ",", span->status != SONDE_SPAN_NO_END, span->end, "");
    put_text(out, ",");
    put_text(out, sonde_span_status_name(span->status));
    put_text(out, listing->tasks ? "," : "");
    if (span->lane.has_task)
        put_csv(out, task_name(listing->job, span->lane.task).text);
    put_text(out, "\n");
}

static void put_json_span(void *context, const struct sonde_span *span) {
    const struct listing *listing = context;
    struct output *out = listing->out;
    put_number(out, "{\"source\":", span->lane.source);
    put_number(out, ",\"channel\":", span->lane.channel);
    put_number(out, ",\"class\":", span->lane.event_class);
    put_text(out, ",\"name\":");
    put_quoted(out, span_name(listing->job, span).text);
    put_time(out, ",\"begin\":", span->status != SONDE_SPAN_NO_BEGIN, span->begin, "null");
    put_time(out, ",\"end\":", span->status != SONDE_SPAN_NO_END, span->end, "null");
    put_text(out, ",\"status\":");
    put_quoted(out, sonde_span_status_name(span->status));
    if (listing->tasks)
        put_text(out, span->lane.has_task ? ",\"task\":" : ",\"task\":null");
    if (span->lane.has_task)
        put_quoted(out, task_name(listing->job, span->lane.task).text);
    put_text(out, "}\n");
}

enum { TASK_COLUMN = 2, FIRST_NUMBER = 3, COLUMNS = 9 };

struct line {
    struct label cell[COLUMNS], note;
};

static struct line line_of(const struct job *job, const struct sonde_durations_row *row) {
    const struct sonde_span_lane *lane = &row->example.lane;
    return (struct line){{span_name(job, &row->example),
                          name_of(job, SONDE_NAMES_CLASS, lane->event_class),
                          lane->has_task ? task_name(job, lane->task) : label("-"),
                          figure_label(row->count, "-"), figure_label(row->total, "-"),
                          figure_label(row->minimum, "-"), figure_label(row->median, "-"),
                          figure_label(row->percentile_99, "-"), figure_label(row->maximum, "-")},
                         durations_note(row)};
}

static void put_line(const struct listing *listing, const struct line *line, const size_t *width) {
    for (unsigned c = 0; c < COLUMNS; c++) {
        const char *text = line->cell[c].text;
        if (c == TASK_COLUMN && !listing->tasks)
            continue;
        put_padded(listing->out, "",
                   (c ? 2 : 0) + (c >= FIRST_NUMBER ? width[c] - text_width(text) : 0));
        put_padded(listing->out, text, c < FIRST_NUMBER ? width[c] : 0);
    }
    put_format(listing->out, "%s%s\n", *line->note.text ? "  " : "", line->note.text);
}

static void fit(size_t *width, const struct line *line) {
    for (unsigned c = 0; c < COLUMNS; c++)
        width[c] = max_of(width[c], text_width(line->cell[c].text));
}

static void print_durations(const struct listing *listing, const struct selection *selection) {
    static const struct line titles = {.cell = {{"name"},
                                                {"class"},
                                                {"task"},
                                                {"count"},
                                                {"total"},
                                                {"minimum"},
                                                {"median"},
                                                {"99th"},
                                                {"maximum"}}};
    const struct job *job = listing->job;
    struct sonde_durations *durations = durations_of(selection);
    const struct sonde_durations_row *row;
    size_t width[COLUMNS] = {0};
    fit(width, &titles);
    for (size_t i = 0; (row = sonde_durations_row(durations, i)); i++) {
        struct line line = line_of(job, row);
        fit(width, &line);
    }
    put_line(listing, &titles, width);
    for (size_t i = 0; (row = sonde_durations_row(durations, i)); i++) {
        struct line line = line_of(job, row);
        put_line(listing, &line, width);
    }
    if (sonde_durations_left_out(durations))
        warn("%s: note: %s spans of further names or tasks are left out; --csv lists all",
             job->input, grouped(sonde_durations_left_out(durations)).text);
    sonde_durations_close(durations);
}

void run_spans(const struct job *job) {
    struct selection selection;
    selection_parse(&selection, job);
    if (!sonde_spans_defined(job->names))
        warn("%s: note: no event is known to begin or end a span; give --names, with a class "
             "defined as spans, or ids as begin and end",
             job->input);
    struct listing listing = {job, output_stdout(), has_tasks(job)};
    if (job->option[OPTION_CSV]) {
        put_format(listing.out, "source,channel,class,name,begin,end,status%s\n",
                   listing.tasks ? ",task" : "");
        for_each_span(&selection, (struct sonde_spans_sink){&listing, NULL, put_csv_span}, NULL);
    } else if (job->option[OPTION_JSON]) {
        for_each_span(&selection, (struct sonde_spans_sink){&listing, NULL, put_json_span}, NULL);
    } else {
        print_durations(&listing, &selection);
    }
    output_close(listing.out);
}
