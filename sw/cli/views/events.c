// `sonde events`
#include "analysis.h"
#include "program.h"
#include "wording.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// The CSV writer copies pieces of fixed size from tables, and then steps over what counts.
struct csv_tables {
    struct {
        char text[7];
        uint8_t length;
    } cell[256];       // ",17"
    char pair[100][2]; // "07"
    char hex[256][2];  // "0f"
    uint64_t upper;    // cycle / 10000, which changes seldom
    char leading[24];
    size_t leading_length;
};

static void fill_tables(struct csv_tables *t) {
    for (unsigned i = 0; i < 256; i++) {
        t->cell[i].length = (uint8_t)snprintf(t->cell[i].text, sizeof t->cell[i].text, ",%u", i);
        memcpy(t->hex[i], label("%02x", i).text, 2);
        memcpy(t->pair[i % 100], label("%02u", i % 100).text, 2);
    }
}

static char *put_cycle(struct csv_tables *t, char *at, uint64_t cycle) {
    if (cycle < 10000)
        return at + snprintf(at, 5, "%u", (unsigned)cycle);
    if (cycle / 10000 != t->upper) {
        t->upper = cycle / 10000;
        t->leading_length = (size_t)snprintf(t->leading, sizeof t->leading, "%" PRIu64, t->upper);
    }
    memcpy(at, t->leading, sizeof t->leading);
    at += t->leading_length;
    memcpy(at, t->pair[cycle % 10000 / 100], 2);
    memcpy(at + 2, t->pair[cycle % 100], 2);
    return at + 4;
}

static char *put_cell(const struct csv_tables *t, char *at, uint8_t value) {
    memcpy(at, &t->cell[value], sizeof t->cell[value]);
    return at + t->cell[value].length;
}

static void print_csv(struct output *out, struct selection *selection) {
    struct csv_tables tables = {0};
    fill_tables(&tables);
    put_text(out, "cycle,source,channel,class,id,payload\n");
    for (const struct sonde_decode_event *e; (e = selection_next(selection));) {
        char *at = put_cycle(&tables, output_room(out, 160), e->time);
        at = put_cell(&tables, at, e->source);
        at = put_cell(&tables, at, e->channel);
        at = put_cell(&tables, at, e->event_class);
        at = put_cell(&tables, at, e->id);
        *at++ = ',';
        unsigned words = e->words;
        for (unsigned i = 0; i < words; i++, at += 9) {
            uint32_t word = e->payload[i];
            memcpy(at, tables.hex[word >> 24], 2);
            memcpy(at + 2, tables.hex[word >> 16 & 0xFF], 2);
            memcpy(at + 4, tables.hex[word >> 8 & 0xFF], 2);
            memcpy(at + 6, tables.hex[word & 0xFF], 2);
            at[8] = ' ';
        }
        at -= words != 0;
        *at++ = '\n';
        out->at = at;
    }
}

static void put_json_name(struct output *out, const char *key, const char *name) {
    if (name) {
        put_text(out, key);
        put_quoted(out, name);
    }
}

static const char *const roles[] = {NULL, "begin", "end"};

struct printer {
    struct output *out;
    const struct selection *selection;
    int width;         // of the text's cycles
    uint64_t now;      // the time of the latest item
    uint64_t previous; // that of the text's latest row, or UINT64_MAX
};

static void put_json_program(const struct printer *p, const struct sonde_decode_event *e,
                             const struct sonde_message *message) {
    const struct job *job = p->selection->job;
    struct phrase phrase;
    bool task = sonde_names_family(job->names, e->event_class, e->id) == SONDE_NAMES_TASKS;
    if (word_phrase(job, e, 0, &phrase))
        put_json_name(p->out, task ? ",\"task\":" : ",\"at\":", phrase.text);
    if (word_phrase(job, e, 1, &phrase))
        put_json_name(p->out, ",\"from\":", phrase.text);
    if (message) {
        put_json_name(p->out, ",\"message\":", message_phrase(job, message, &phrase).text);
        put_json_name(p->out, ",\"place\":", *phrase.text ? phrase.text : NULL);
    }
}

static void put_json(void *context, const struct sonde_decode_event *e,
                     const struct sonde_message *message) {
    const struct printer *p = context;
    const struct sonde_names *names = p->selection->job->names;
    struct output *out = p->out;
    put_number(out, "{\"cycle\":", e->time);
    put_number(out, ",\"source\":", e->source);
    put_number(out, ",\"channel\":", e->channel);
    put_number(out, ",\"class\":", e->event_class);
    put_number(out, ",\"id\":", e->id);
    put_text(out, ",\"payload\":[");
    for (unsigned i = 0; i < e->words; i++)
        put_number(out, i ? "," : "", e->payload[i]);
    put_text(out, "]");
    struct sonde_names_event known = sonde_names_event(names, e->event_class, e->id);
    put_json_name(out, ",\"source_name\":", sonde_names_get(names, SONDE_NAMES_SOURCE, e->source));
    put_json_name(out,
                  ",\"channel_name\":", sonde_names_get(names, SONDE_NAMES_CHANNEL, e->channel));
    put_json_name(out,
                  ",\"class_name\":", sonde_names_get(names, SONDE_NAMES_CLASS, e->event_class));
    put_json_name(out, ",\"name\":", known.name);
    put_json_name(out, ",\"span\":", roles[known.role]);
    put_json_program(p, e, message);
    put_text(out, "}\n");
}

struct column {
    const char *title;
    enum sonde_names_kind kind;
    size_t width;
    struct label cell[256];
};

static void fill_column(const struct job *job, struct column *column) {
    column->width = strlen(column->title);
    for (unsigned i = 0; i < 256; i++) {
        const char *name = sonde_names_get(job->names, column->kind, i);
        column->cell[i] = name ? label("%s", name) : label("%u", i);
        if (text_width(column->cell[i].text) > column->width)
            column->width = text_width(column->cell[i].text);
    }
    column->width += 2;
}

static void put_event(struct output *out, const struct job *job,
                      const struct sonde_decode_event *e) {
    struct sonde_names_event known = sonde_names_event(job->names, e->event_class, e->id);
    struct label name = event_name(job, e->event_class, e->id);
    if (known.number != e->id)
        name = label("%s %s", roles[known.role], name.text);
    put_padded(out, name.text, e->words ? (job->names ? 19 : 7) : 0);
    for (unsigned i = 0; i < e->words; i++) {
        struct phrase phrase;
        if (known.words && known.words[i] && word_phrase(job, e, i, &phrase))
            put_format(out, " %s=%s", known.words[i], phrase.text);
        else if (known.words && known.words[i])
            put_format(out, " %s=0x%" PRIx32, known.words[i], e->payload[i]);
        else
            put_format(out, " %08" PRIx32, e->payload[i]);
    }
}

static void put_loss_mark(struct output *out, const struct selection *selection,
                          const struct sonde_feed_item *item, int width) {
    const struct sonde_gap *loss = item->gap;
    if (loss->last < selection->window.first || loss->first > selection->window.last)
        return;
    if (item->kind == SONDE_FEED_GAP)
        put_format(out, "%*" PRIu64 "  --- gap up to cycle %" PRIu64 ": %s\n", width, item->time,
                   loss->last, loss_label(selection->job, loss).text);
    else
        put_format(out, "%*" PRIu64 "  --- end of the gap from cycle %" PRIu64 " (%s)\n", width,
                   item->time, loss->first, loss_name(selection->job, loss).text);
}

static struct column columns[] = {{.title = "source", .kind = SONDE_NAMES_SOURCE},
                                  {.title = "channel", .kind = SONDE_NAMES_CHANNEL},
                                  {.title = "class", .kind = SONDE_NAMES_CLASS}};

static void begin_row(struct printer *p, uint8_t source, uint8_t channel, uint8_t event_class) {
    put_format(p->out, "%*" PRIu64 "  %+8" PRId64 "  ", p->width, p->now,
               p->previous == UINT64_MAX ? 0 : (int64_t)(p->now - p->previous));
    const uint8_t values[] = {source, channel, event_class};
    for (size_t i = 0; i < 3; i++)
        put_padded(p->out, columns[i].cell[values[i]].text, columns[i].width);
    p->previous = p->now;
}

// One row stands for all of a message's events, in the place of the last.
static void put_message(void *context, const struct sonde_message *message) {
    struct printer *p = context;
    if (!selection_has_message(p->selection, message))
        return;
    begin_row(p, message->source, message->channel, message->event_class);
    put_format(p->out, "%s\n", message_phrase(p->selection->job, message, NULL).text);
}

static void print_text(struct printer *p) {
    const struct selection *selection = p->selection;
    const struct job *job = selection->job;
    p->width = snprintf(NULL, 0, "%05" PRIu64, job->summary->last_time);
    put_format(p->out, "%*s  %8s  ", p->width, "cycle", "delta");
    for (size_t i = 0; i < 3; i++) {
        fill_column(job, &columns[i]);
        put_padded(p->out, columns[i].title, columns[i].width);
    }
    put_text(p->out, "event\n");
    const struct sonde_losses_found *found = losses_of(job);
    struct sonde_feed *feed = checked(
        sonde_feed_open(job->capture, SONDE_FEED_EVENT | SONDE_FEED_GAP | SONDE_FEED_GAP_END,
                        found->loss, found->losses));
    struct sonde_messages *messages =
        checked(sonde_messages_open(job->names, (struct sonde_messages_sink){p, put_message}));
    for (const struct sonde_feed_item *item;
         (item = sonde_feed_next(feed)) && item->time <= selection->window.last;) {
        const struct sonde_decode_event *e = item->event;
        p->now = item->time;
        if (job->firmware)
            sonde_messages_add(messages, item);
        if (item->kind != SONDE_FEED_EVENT)
            put_loss_mark(p->out, selection, item, p->width);
        if (item->kind != SONDE_FEED_EVENT || !selection_has(selection, e) ||
            (job->firmware && e->words &&
             sonde_names_family(job->names, e->event_class, e->id) == SONDE_NAMES_LOG))
            continue;
        begin_row(p, e->source, e->channel, e->event_class);
        put_event(p->out, job, e);
        put_text(p->out, "\n");
    }
    close_feed(job, feed);
    sonde_messages_finish(messages);
    sonde_messages_close(messages);
}

void run_events(const struct job *job) {
    struct selection selection;
    selection_open(&selection, job);
    struct printer printer = {output_stdout(), &selection, .previous = UINT64_MAX};
    if (job->option[OPTION_CSV])
        print_csv(printer.out, &selection);
    else if (job->option[OPTION_JSON])
        for_each_event(&selection, put_json, &printer);
    else
        print_text(&printer);
    output_close(printer.out);
    selection_close(&selection);
}
