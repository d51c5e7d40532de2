#include "tree.h"
#include "sonde_profile.h"

#include <stdlib.h>

static uint32_t append(struct tree *tree, uint32_t parent, uint32_t item) {
    struct node root = {.item = item_of(ITEM_SPECIAL, ALL)};
    if (tree->budget && !budget_take(tree->budget, 1))
        return ROOT;
    if (!tree->nodes.count && !VECTOR_APPEND(tree->nodes, root))
        return ROOT;
    struct node node = {parent, item, 0, 0, tree->nodes.items[parent].depth + 1};
    if (tree->nodes.count >> ITEM_NUMBER_BITS || !VECTOR_APPEND(tree->nodes, node))
        return ROOT;
    return (uint32_t)tree->nodes.count - 1;
}

uint32_t sondelib_tree_foot(struct tree *tree, uint32_t item) {
    return append(tree, ROOT, item);
}

uint32_t sondelib_tree_caller(struct tree *tree, uint32_t foot, uint32_t item) {
    uint32_t caller = append(tree, ROOT, item);
    if (!caller ||
        !sondelib_map_put(&tree->children, child_key(caller, tree->nodes.items[foot].item), foot))
        return ROOT;
    tree->nodes.items[foot].parent = caller;
    return caller;
}

uint32_t sondelib_tree_new_child(struct tree *tree, uint32_t parent, uint32_t item) {
    uint32_t child = append(tree, parent, item);
    return child && sondelib_map_put(&tree->children, child_key(parent, item), child) ? child
                                                                                      : ROOT;
}

static bool merge_node(struct tree *to, const struct tree *from, uint32_t *place, size_t index) {
    const struct node *node = &from->nodes.items[index];
    uint32_t parent = place[node->parent];
    if (parent && item_kind(node->item) != ITEM_SAMPLE &&
        to->nodes.items[parent].depth > SONDE_PROFILE_MAX_DEPTH) {
        const struct node *skipped = &to->nodes.items[parent];
        parent = skipped->parent;
        to->clipped |= skipped->item != to->nodes.items[parent].item;
    }
    if (!(place[index] = tree_child(to, parent, node->item)))
        return false;
    to->nodes.items[place[index]].self += node->self;
    to->nodes.items[place[index]].count += node->count;
    return true;
}

bool sondelib_tree_merge(struct tree *to, uint32_t beneath, const struct tree *from) {
    size_t count = from->nodes.count;
    uint32_t *place = calloc(count + 1, sizeof *place);
    if (!place)
        return false;
    place[ROOT] = beneath;
    to->clipped |= from->clipped;
    // Only a foot has a parent that was made after it, and the latest foot stands on the root.
    bool merged = true;
    for (size_t i = count; merged && i-- > 1;) {
        uint32_t parent = from->nodes.items[i].parent;
        if (parent == ROOT || parent > i)
            merged = merge_node(to, from, place, i);
    }
    for (size_t i = 1; merged && i < count; i++)
        merged = place[i] || merge_node(to, from, place, i);
    free(place);
    return merged;
}

void sondelib_tree_seal(struct tree *tree) {
    free(tree->children.slot);
    tree->children = (struct map){0};
}

void sondelib_tree_clear(struct tree *tree) {
    free(tree->nodes.items);
    free(tree->children.slot);
    *tree = (struct tree){.budget = tree->budget};
}
