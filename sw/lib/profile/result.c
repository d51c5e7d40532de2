// Turns the tree of a query into named stacks in order, and rows.
#include "view.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A node of the view's tree that holds any cost.
struct entry {
    uint32_t node, parent, item;
    struct sonde_profile_cost cost;
};

struct builder {
    struct view *view;
    VECTOR(struct entry) entries; // by parent, then name
    uint32_t *first_child;        // by node: an index of `entries`
    struct map row_index;         // by group and item
    VECTOR(uint32_t) row_depths;  // how often each row's function is on the present stack
    struct map beginning_index;   // by function
    VECTOR(struct line) beginnings;
};

static bool describe_function(struct builder *b, uint32_t index, struct sonde_profile_cost *cost) {
    const struct sonde_firmware *firmware = b->view->profile->firmware;
    size_t found = map_get(&b->beginning_index, index);
    if (!found) {
        struct sonde_firmware_place place;
        sonde_firmware_function_place(firmware, index, &place);
        uint32_t file = sondelib_view_text(b->view, place.file);
        if (!file)
            return false;
        struct line line = {sonde_firmware_function(firmware, index)->name,
                            b->view->texts.items[file - 1], place.line};
        found = b->beginnings.count + 1;
        if (!VECTOR_APPEND(b->beginnings, line) ||
            !sondelib_map_put(&b->beginning_index, index, found))
            return false;
    }
    assert(b->beginnings.items);
    const struct line *line = &b->beginnings.items[found - 1];
    *cost = (struct sonde_profile_cost){.kind = SONDE_PROFILE_FUNCTION,
                                        .name = line->function,
                                        .file = line->file,
                                        .line = line->number};
    return true;
}

static bool describe(struct builder *b, uint32_t item, struct sonde_profile_cost *cost) {
    static const struct sonde_profile_cost specials[] = {
        [ALL] = {.kind = SONDE_PROFILE_ALL, .name = "all"},
        [NO_SYMBOL] = {.kind = SONDE_PROFILE_NO_SYMBOL, .name = "[no symbol]"},
        [UNATTRIBUTED] = {.kind = SONDE_PROFILE_UNATTRIBUTED, .name = "[unattributed]"},
        [INTERRUPTS] = {.kind = SONDE_PROFILE_HANDLERS, .name = "[interrupt]"},
        [EXCEPTIONS] = {.kind = SONDE_PROFILE_HANDLERS, .name = "[exception]"}};
    struct view *view = b->view;
    uint32_t number = item_number(item);
    switch (item_kind(item)) {
    case ITEM_FUNCTION:
        return describe_function(b, number, cost);
    case ITEM_LINE: {
        const struct line *line = &view->lines.items[number];
        *cost = (struct sonde_profile_cost){.kind = SONDE_PROFILE_LINE,
                                            .name = line->function,
                                            .file = line->file,
                                            .line = line->number};
        return true;
    }
    case ITEM_CORE: {
        char name[16];
        snprintf(name, sizeof name, "core %u", (unsigned)number);
        uint32_t text = sondelib_view_text(view, name);
        if (!text)
            return false;
        *cost = (struct sonde_profile_cost){.kind = SONDE_PROFILE_CORE,
                                            .name = view->texts.items[text - 1]};
        break;
    }
    case ITEM_TASK:
        *cost = (struct sonde_profile_cost){.kind = SONDE_PROFILE_TASK,
                                            .name = view->texts.items[number]};
        break;
    default:
        *cost = specials[number];
    }
    cost->file = "";
    return true;
}

static int compare_places(const struct sonde_profile_cost *a, const struct sonde_profile_cost *b) {
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static int by_parent_then_name(const void *left, const void *right) {
    const struct entry *a = left, *b = right;
    return a->parent != b->parent ? (a->parent > b->parent) - (a->parent < b->parent)
                                  : compare_places(&a->cost, &b->cost);
}

// Leaves the root first, and the others sorted behind it.
static bool list_entries(struct builder *b) {
    const struct node *nodes = b->view->tree.nodes.items;
    size_t count = b->view->tree.nodes.count;
    struct {
        uint64_t total, count;
    } *sum = calloc(count, sizeof *sum);
    bool listed = sum && (b->first_child = calloc(count, sizeof *b->first_child));
    for (size_t i = count; listed && i-- > 1;) {
        sum[nodes[i].parent].total += sum[i].total += nodes[i].self;
        sum[nodes[i].parent].count += sum[i].count += nodes[i].count;
    }
    for (uint32_t i = 0; listed && i < count; i++) {
        if (i != ROOT && !sum[i].total && !sum[i].count)
            continue;
        struct entry entry = {i, nodes[i].parent, nodes[i].item, {0}};
        listed = describe(b, entry.item, &entry.cost);
        entry.cost.self = nodes[i].self;
        entry.cost.total = sum[i].total;
        entry.cost.count = nodes[i].count;
        listed = listed && VECTOR_APPEND(b->entries, entry);
    }
    if (listed) {
        b->view->result.samples = b->view->query->event ? sum[ROOT].count : 0;
        qsort(b->entries.items + 1, b->entries.count - 1, sizeof(struct entry),
              by_parent_then_name);
        for (size_t i = b->entries.count; i-- > 1;)
            b->first_child[b->entries.items[i].parent] = (uint32_t)i;
    }
    free(sum);
    return listed;
}

static bool has_row(const struct builder *b, enum sonde_profile_kind kind) {
    bool by_line = b->view->query->by_line && b->view->query->event;
    if (kind == SONDE_PROFILE_FUNCTION || kind == SONDE_PROFILE_HANDLERS)
        return !by_line;
    return kind > SONDE_PROFILE_TASK;
}

// The core and task that a node lies beneath.
struct group {
    uint32_t node;
    unsigned core;
    const char *task;
};

// Returns the row's index plus 1, or 0 when memory runs out.
static size_t add_to_row(struct builder *b, const struct entry *entry, struct group group) {
    uint64_t key = child_key(group.node, entry->item);
    size_t found = map_get(&b->row_index, key);
    if (!found) {
        struct sonde_profile_row row = {entry->cost, group.core, group.task};
        uint32_t depth = 0;
        row.cost.self = row.cost.total = row.cost.count = 0;
        found = b->view->rows.count + 1;
        if (!VECTOR_APPEND(b->view->rows, row) || !VECTOR_APPEND(b->row_depths, depth) ||
            !sondelib_map_put(&b->row_index, key, found))
            return 0;
    }
    struct sonde_profile_cost *cost = &b->view->rows.items[found - 1].cost;
    cost->self += entry->cost.self;
    cost->count += entry->cost.count;
    if (b->row_depths.items[found - 1]++ == 0)
        cost->total += entry->cost.total;
    return found;
}

// SONDE_PROFILE_MAX_DEPTH bounds the recursion.
static bool visit(struct builder *b, const struct entry *entry, size_t parent, struct group group) {
    struct view *view = b->view;
    enum sonde_profile_kind kind = entry->cost.kind;
    size_t index = view->nodes.count, row = 0;
    struct sonde_profile_node node = {entry->cost, parent,
                                      index ? view->nodes.items[parent].depth + 1 : 0};
    if (!VECTOR_APPEND(view->nodes, node) ||
        (has_row(b, kind) && !(row = add_to_row(b, entry, group))))
        return false;
    if (kind == SONDE_PROFILE_CORE)
        group = (struct group){entry->node, item_number(entry->item), NULL};
    else if (kind == SONDE_PROFILE_TASK)
        group = (struct group){entry->node, group.core, entry->cost.name};
    else if (kind == SONDE_PROFILE_UNATTRIBUTED)
        view->result.unattributed += entry->cost.self;
    for (size_t i = b->first_child[entry->node];
         i && i < b->entries.count && b->entries.items[i].parent == entry->node; i++)
        if (!visit(b, &b->entries.items[i], index, group))
            return false;
    if (row)
        b->row_depths.items[row - 1]--;
    return true;
}

static int by_cost(const void *left, const void *right) {
    const struct sonde_profile_row *a = left, *b = right;
    if (a->cost.self != b->cost.self)
        return a->cost.self > b->cost.self ? -1 : 1;
    if (a->cost.total != b->cost.total)
        return a->cost.total > b->cost.total ? -1 : 1;
    int order = compare_places(&a->cost, &b->cost);
    order = order ? order : (int)a->core - (int)b->core;
    return order || !a->task ? order : strcmp(a->task, b->task);
}

static bool build(struct view *view) {
    struct builder b = {.view = view};
    bool built = list_entries(&b);
    sondelib_tree_clear(&view->tree);
    built = built && visit(&b, b.entries.items, 0, (struct group){0});
    free(b.entries.items);
    free(b.first_child);
    free(b.row_index.slot);
    free(b.row_depths.items);
    free(b.beginning_index.slot);
    free(b.beginnings.items);
    return built;
}

struct sonde_profile_result *sonde_profile_result(const struct sonde_profile *profile,
                                                  const struct sonde_profile_query *query) {
    struct view *view = calloc(1, sizeof *view);
    if (!view)
        return NULL;
    struct sonde_profile_result *result = &view->result;
    view->profile = profile;
    view->query = query;
    if (!sondelib_view_select(view) || !build(view) ||
        sonde_firmware_lacked_memory(profile->firmware)) {
        sonde_profile_free(result);
        return NULL;
    }
    if (view->rows.count)
        qsort(view->rows.items, view->rows.count, sizeof *view->rows.items, by_cost);
    result->row = view->rows.items;
    result->rows = view->rows.count;
    result->node = view->nodes.items;
    result->nodes = view->nodes.count;
    result->all = result->node[0].cost.total;
    result->self_bounded = result->self_trust == SONDE_EXACT;
    result->total_bounded = result->total_trust == SONDE_EXACT;
    if (result->unattributed)
        result->self_trust = result->total_trust = SONDE_PARTIAL;
    return result;
}

void sonde_profile_free(struct sonde_profile_result *result) {
    struct view *view = (struct view *)result;
    if (!view)
        return;
    for (size_t i = 0; i < view->texts.count; i++)
        free(view->texts.items[i]);
    sondelib_tree_clear(&view->tree);
    free(view->texts.items);
    free(view->text_index.slot);
    free(view->lines.items);
    free(view->line_index.slot);
    free(view->nodes.items);
    free(view->rows.items);
    free(view);
}
