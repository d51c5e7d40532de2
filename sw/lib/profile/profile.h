// What a profile holds while it is fed.
#ifndef SONDE_PROFILE_INTERNAL_H
#define SONDE_PROFILE_INTERNAL_H

#include "gap_watch.h"
#include "sonde_profile.h"
#include "tree.h"

// A sampled event is known by its class and its number, since the class gives it its name.
enum { MEASURES = SONDE_CAPTURE_MAX_CLASSES * SONDE_NAMES_SAMPLER_EVENTS };

struct thread {
    unsigned core;
    struct sonde_stack_task task;
};

// The tree of one stack since it last started anew. Its callers may yet turn up, so it cannot join
// the settled tree until it ends.
struct open_tree {
    struct tree tree;
    uint32_t thread, foot;
    uint32_t previous; // the node that ran before the latest event, or ROOT
};

struct sample_place {
    uint8_t measure, core;
    uint32_t address;
};

struct sample {
    struct sample_place place;
    uint8_t id;
    uint32_t thread;
};

// Twice what lies between two SETTINGS, in case one is missing.
enum { MOST_WAITING = 64 };

struct sampler {
    bool seen, has_settings;
    unsigned category, core, measure;
    uint32_t settings;
    uint64_t settings_time;
    unsigned waiting;
    struct sample waits[MOST_WAITING]; // for their period
};

struct sonde_profile {
    const struct sonde_names *names;
    const struct sonde_firmware *firmware;
    struct sonde_period window;
    struct sonde_stacks *stacks;
    const struct sonde_stacks_summary *calls; // theirs
    bool calls_missing, stacks_broken;

    struct budget budget; // of all trees
    struct tree settled;  // the root's children are threads
    VECTOR(struct thread) threads;
    struct map thread_index;
    VECTOR(struct open_tree) open; // by the index of the stack

    struct gap_watch watch;
    bool ends_missing; // the start of the trace, or perhaps some of its last events
    struct sampler sampler[SONDE_CAPTURE_MAX_SOURCES];
    VECTOR(struct sample_place) places;
    struct map place_index;
    struct map lone_samples; // the settled node of a sample without a stack, by thread and place
    struct measure {
        char name[SONDE_NAMES_MAX_LENGTH + 1]; // "" until it has been seen
        bool missing, without_stack;
        uint64_t unweighed;
    } measure[MEASURES];
};

static inline uint32_t function_item(const struct sonde_firmware_function *function) {
    return function ? item_of(ITEM_FUNCTION, function->index) : item_of(ITEM_SPECIAL, NO_SYMBOL);
}

static inline bool in_window(const struct sonde_profile *profile, uint64_t first, uint64_t last) {
    return last >= profile->window.first && first <= profile->window.last;
}

// profile.c. The thread's node in the settled tree, or ROOT when memory runs out.
uint32_t sondelib_profile_thread(struct sonde_profile *profile, unsigned core,
                                 struct sonde_stack_task task);

// A frame that was entered outside the window has no node yet, unless it is the lowest or a
// handler's. This gives the top frame one, and is false when memory runs out.
bool sondelib_profile_mark(struct open_tree *open, const struct sonde_stack *stack);

// samples.c. False when memory runs out.
bool sondelib_profile_sample(struct sonde_profile *profile, const struct sonde_decode_event *event);
void sondelib_profile_sample_gap(struct sonde_profile *profile, const struct sonde_gap *gap);

#endif
