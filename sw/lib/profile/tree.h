// A tree with a node for each distinct stack.
#ifndef SONDE_TREE_H
#define SONDE_TREE_H

#include "map.h"

// What a node stands for: a kind, and a number that means something to that kind.
enum item_kind {
    ITEM_FUNCTION, // its index
    ITEM_SPECIAL,  // one of enum special
    ITEM_THREAD,   // a core and a task, by index
    ITEM_SAMPLE,   // an event and an address, by index
    ITEM_LINE,     // in results only, as are the next two
    ITEM_CORE,
    ITEM_TASK
};
enum special { ALL, NO_SYMBOL, UNATTRIBUTED, INTERRUPTS, EXCEPTIONS };
enum { ITEM_NUMBER_BITS = 29 };

static inline uint32_t item_of(enum item_kind kind, size_t number) {
    return (uint32_t)kind << ITEM_NUMBER_BITS | (uint32_t)number;
}

static inline enum item_kind item_kind(uint32_t item) {
    return (enum item_kind)(item >> ITEM_NUMBER_BITS);
}

static inline uint32_t item_number(uint32_t item) {
    return item & ((1U << ITEM_NUMBER_BITS) - 1);
}

struct node {
    uint32_t parent, item;
    uint64_t self, count;
    uint32_t depth; // wrong in a tree that has grown at its foot
};

// The nodes that several trees may have between them.
struct budget {
    size_t used, most;
    bool exceeded;
};

static inline bool budget_take(struct budget *budget, size_t nodes) {
    budget->used += nodes;
    budget->exceeded |= budget->used > budget->most;
    return !budget->exceeded;
}

// All zero is empty. The root is made with the first other node.
struct tree {
    VECTOR(struct node) nodes;
    struct map children;
    bool clipped;          // a merge left out a function that a very deep stack held
    struct budget *budget; // or NULL
};

enum { ROOT = 0 };

static inline uint64_t child_key(uint32_t parent, uint32_t item) {
    return (uint64_t)parent << 32 | item;
}

// Those that return a node return ROOT when memory or the budget runs out.

// A child of the root that is never found again by its item, so it can be given a caller.
uint32_t sondelib_tree_foot(struct tree *tree, uint32_t item);
// Puts a new foot below `foot`, and returns that.
uint32_t sondelib_tree_caller(struct tree *tree, uint32_t foot, uint32_t item);
uint32_t sondelib_tree_new_child(struct tree *tree, uint32_t parent, uint32_t item);

static inline uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t item) {
    uint32_t child = map_get(&tree->children, child_key(parent, item));
    return child ? child : sondelib_tree_new_child(tree, parent, item);
}

// Adds all of `from` beneath a node of `to`, in which parents always come before their children.
bool sondelib_tree_merge(struct tree *to, uint32_t beneath, const struct tree *from);
// Frees what only a growing tree needs.
void sondelib_tree_seal(struct tree *tree);
// It keeps its budget, and gives nothing back to it.
void sondelib_tree_clear(struct tree *tree);

#endif
