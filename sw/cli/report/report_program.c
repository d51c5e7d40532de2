// The report's rows of when each task ran, and its last messages.
#include "program.h"
#include "sections.h"

#include <stdlib.h>

enum { MAX_TASKS = 24, MAX_MESSAGES = 20 };

struct tasks {
    const struct axis *axis;
    unsigned count;
    bool more;
    struct task {
        struct turn first;
        uint64_t cycles, turns;
        struct curve running;
    } task[MAX_TASKS];
};

static void add_turn(void *context, const struct turn *turn) {
    struct tasks *tasks = context;
    struct task *task = tasks->task, *unused = task + tasks->count;
    while (task < unused && (task->first.core != turn->core || task->first.task != turn->task))
        task++;
    if (task == tasks->task + MAX_TASKS) {
        tasks->more = true;
        return;
    }
    if (task == unused) {
        tasks->count++;
        task->first = *turn;
    }
    task->turns++;
    task->cycles += turn->end - turn->begin;
    if (turn->end > turn->begin)
        curve_spread(&task->running, tasks->axis, turn->begin, turn->end - 1,
                     (double)(turn->end - turn->begin), 0);
}

static void draw_task(const struct page *page, const struct task *task) {
    const struct turn *first = &task->first;
    struct hatching gaps = hatching_of_gaps(&page->axis, first->source,
                                            sonde_category(first->channel, first->event_class));
    plot_row_begin(page->out, task_phrase(page->job, first->core, first->task).text,
                   label("core %u, %.1f%% in %s turn%s", first->core,
                         100 * (double)task->cycles / page->axis.cycles, grouped(task->turns).text,
                         task->turns == 1 ? "" : "s")
                       .text,
                   16);
    put_format(page->out,
               "<svg class=\"heat turns\" viewBox=\"0 0 %d 1\" preserveAspectRatio=\"none\">",
               BINS);
    for (unsigned bin = 0; bin < BINS; bin++)
        if (task->running.above[bin] > 0)
            put_format(page->out, "<rect x=\"%u\" width=\"1\" height=\"1\" opacity=\"%.2f\"/>", bin,
                       task->running.above[bin] * BINS / page->axis.cycles);
    put_text(page->out, "</svg>");
    plot_hatching(page->out, &gaps);
    plot_row_end(page->out);
}

void report_turns(const struct page *page) {
    struct tasks *tasks = allocate(1, sizeof *tasks);
    tasks->axis = &page->axis;
    for_each_turn(page->job, add_turn, tasks);
    if (tasks->count) {
        section_begin(page, "Turns",
                      tasks->more ? "when the first ones are known to have run"
                                  : "when each is known to have run");
        for (unsigned i = 0; i < tasks->count; i++)
            draw_task(page, &tasks->task[i]);
        section_end(page, true);
    }
    free(tasks);
}

struct last_messages {
    uint64_t count;
    struct sonde_message ring[MAX_MESSAGES];
};

static void keep_message(void *context, const struct sonde_message *message) {
    struct last_messages *last = context;
    last->ring[last->count++ % MAX_MESSAGES] = *message;
}

// A message that was interrupted is complete only after later ones.
static int by_time(const void *left, const void *right) {
    const struct sonde_message *a = left, *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : a->source - b->source;
}

void report_messages(const struct page *page) {
    struct last_messages last = {0};
    if (page->job->firmware)
        for_each_message(page->job, (struct sonde_messages_sink){&last, keep_message});
    if (!last.count)
        return;
    size_t kept = (size_t)min_of(last.count, MAX_MESSAGES);
    qsort(last.ring, kept, sizeof *last.ring, by_time);
    section_begin(page, "Messages",
                  last.count > kept
                      ? label("the last %d of %s", MAX_MESSAGES, grouped(last.count).text).text
                      : "");
    put_text(page->out,
             "<table><tr><th class=\"n\">cycle<th class=\"n\">core<th>message<th>from\n");
    for (const struct sonde_message *message = last.ring; message < last.ring + kept; message++) {
        struct phrase place;
        put_format(page->out, "<tr><td class=\"n\">%s<td class=\"n\">%u<td class=\"text\">",
                   grouped(message->time).text, message->core);
        put_html(page->out, message_phrase(page->job, message, &place).text);
        put_text(page->out, "<th class=\"text\">");
        put_html(page->out, place.text);
        put_text(page->out, "\n");
    }
    put_text(page->out, "</table>\n");
    section_end(page, false);
}
