// Picks the costs that a query asks for out of a profile, into a tree of their own.
#define _POSIX_C_SOURCE 200809L
#include "view.h"

#include <stdlib.h>
#include <string.h>

#define LEFT_OUT UINT32_MAX

uint32_t sondelib_view_text(struct view *view, const char *text) {
    uint64_t key = 0;
    for (const char *at = text; *at; at++)
        key = key * 1099511628211U + (unsigned char)*at;
    for (uint32_t found; (found = map_get(&view->text_index, key)); key++)
        if (strcmp(view->texts.items[found - 1], text) == 0)
            return found;
    char *copy = strdup(text);
    if (!copy || !VECTOR_APPEND(view->texts, copy)) {
        free(copy);
        return 0;
    }
    return sondelib_map_put(&view->text_index, key, view->texts.count) ? (uint32_t)view->texts.count
                                                                       : 0;
}

static bool descend(struct view *view, uint32_t *node, enum item_kind kind, size_t number) {
    return (*node = tree_child(&view->tree, *node, item_of(kind, number))) != ROOT;
}

static bool place_thread(struct view *view, const struct thread *thread, uint32_t *node) {
    const struct sonde_profile_query *query = view->query;
    char task[SONDE_FIRMWARE_MAX_TEXT] = "[unknown task]";
    if (thread->task.known)
        sonde_firmware_task_name(view->profile->firmware, view->profile->names, thread->core,
                                 thread->task.word, task);
    if ((query->one_core && query->core != thread->core) ||
        (query->task && strcmp(query->task, task) != 0)) {
        *node = LEFT_OUT;
        return true;
    }
    uint32_t name = sondelib_view_text(view, task);
    return name && (!query->by_core || descend(view, node, ITEM_CORE, thread->core)) &&
           (!query->by_task || descend(view, node, ITEM_TASK, name - 1));
}

// Returns the index of an address's line, plus 1; or 0 when memory runs out.
static uint32_t find_line(struct view *view, const struct sample_place *sample,
                          const struct sonde_firmware_function *function) {
    struct sonde_firmware_place place;
    sonde_firmware_line(view->profile->firmware, sample->core, sample->address, &place);
    uint32_t file = sondelib_view_text(view, place.file);
    if (!file)
        return 0;
    uint64_t key = ((uint64_t)function->index << 40) + ((uint64_t)file << 20) + place.line;
    struct line line = {function->name, view->texts.items[file - 1], place.line};
    for (uint32_t found; (found = map_get(&view->line_index, key)); key++) {
        const struct line *known = &view->lines.items[found - 1];
        if (known->function == line.function && known->file == line.file &&
            known->number == line.number)
            return found;
    }
    return VECTOR_APPEND(view->lines, line) &&
                   sondelib_map_put(&view->line_index, key, view->lines.count)
               ? (uint32_t)view->lines.count
               : 0;
}

static bool is_wanted(const struct view *view, unsigned measure) {
    return view->query->event &&
           strcmp(view->query->event, view->profile->measure[measure].name) == 0;
}

// `line` remembers the line of this sample's address, which is slow to find.
static bool place_sample(struct view *view, const struct sample_place *sample, uint32_t *line,
                         uint32_t *node) {
    if (!is_wanted(view, sample->measure)) {
        *node = LEFT_OUT;
        return true;
    }
    uint32_t item = view->tree.nodes.items[*node].item;
    if (!view->query->by_line || item_kind(item) != ITEM_FUNCTION)
        return true;
    if (!*line)
        *line = find_line(view, sample,
                          sonde_firmware_function(view->profile->firmware, item_number(item)));
    return *line && descend(view, node, ITEM_LINE, *line - 1);
}

static bool project(struct view *view, const struct tree *whole, uint32_t *place, uint32_t *lines) {
    const struct sonde_profile *p = view->profile;
    for (size_t i = 1; i < whole->nodes.count; i++) {
        const struct node *from = &whole->nodes.items[i];
        enum item_kind kind = item_kind(from->item);
        uint32_t number = item_number(from->item), *node = &place[i];
        if ((*node = place[from->parent]) == LEFT_OUT)
            continue;
        if (kind == ITEM_THREAD ? !place_thread(view, &p->threads.items[number], node)
            : kind == ITEM_SAMPLE
                ? !place_sample(view, &p->places.items[number], &lines[number], node)
                : !descend(view, node, kind, number))
            return false;
        if (*node != LEFT_OUT && (kind == ITEM_SAMPLE) == (view->query->event != NULL)) {
            view->tree.nodes.items[*node].self += from->self;
            view->tree.nodes.items[*node].count += from->count;
        }
    }
    return true;
}

static bool gather(const struct sonde_profile *p, struct tree *whole) {
    if (!sondelib_tree_merge(whole, ROOT, &p->settled))
        return false;
    for (size_t i = 0; i < p->open.count; i++) {
        const struct open_tree *open = &p->open.items[i];
        if (!open->thread)
            continue;
        uint32_t thread = tree_child(whole, ROOT, p->settled.nodes.items[open->thread].item);
        if (!thread || !sondelib_tree_merge(whole, thread, &open->tree))
            return false;
    }
    return true;
}

static void judge(struct view *view, bool clipped) {
    const struct sonde_profile *p = view->profile;
    struct sonde_profile_result *result = &view->result;
    bool present = sonde_profile_calls(p)->events, missing = p->calls_missing;
    bool stacks_missing = p->stacks_broken || clipped;
    if (view->query->event) {
        present = false;
        for (unsigned i = 0; i < MEASURES; i++)
            present |= is_wanted(view, i);
        missing = p->ends_missing;
    }
    for (unsigned i = 0; i < MEASURES; i++)
        if (is_wanted(view, i)) {
            missing |= p->measure[i].missing;
            stacks_missing |= p->measure[i].without_stack;
            result->unweighed += p->measure[i].unweighed;
        }
    for (const struct sampler *s = p->sampler; s < p->sampler + SONDE_CAPTURE_MAX_SOURCES; s++)
        for (unsigned i = 0; i < s->waiting; i++)
            result->unweighed += is_wanted(view, s->waits[i].place.measure);
    result->self_trust = !present                       ? SONDE_UNKNOWN
                         : missing || result->unweighed ? SONDE_PARTIAL
                                                        : SONDE_EXACT;
    result->total_trust =
        sonde_trust_least(result->self_trust, stacks_missing ? SONDE_PARTIAL : SONDE_EXACT);
}

bool sondelib_view_select(struct view *view) {
    struct tree whole = {0};
    struct node root = {.item = item_of(ITEM_SPECIAL, ALL)};
    bool gathered = VECTOR_APPEND(view->tree.nodes, root) && gather(view->profile, &whole);
    sondelib_tree_seal(&whole);
    uint32_t *place = calloc(whole.nodes.count + 1, sizeof *place);
    uint32_t *lines = calloc(view->profile->places.count + 1, sizeof *lines);
    bool selected = gathered && place && lines && project(view, &whole, place, lines);
    judge(view, whole.clipped);
    free(place);
    free(lines);
    sondelib_tree_clear(&whole);
    sondelib_tree_seal(&view->tree);
    return selected;
}
