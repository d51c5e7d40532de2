// What each function, stack and source line costs, from a call trace or from PC samples.
// Memory follows the number of distinct stacks, not the length of the trace.
#ifndef SONDE_PROFILE_H
#define SONDE_PROFILE_H

#include "sonde_stacks.h"

#ifdef __cplusplus
extern "C" {
#endif

// A deeper stack is shown as its outermost frames and its innermost one.
#define SONDE_PROFILE_MAX_DEPTH 1000

struct sonde_profile;

// Counts what happens within `window`, which may be NULL. `names` and `firmware` must outlast the
// profile and its results. NULL when memory runs out.
struct sonde_profile *sonde_profile_open(const struct sonde_names *names,
                                         const struct sonde_firmware *firmware,
                                         const struct sonde_period *window);
void sonde_profile_close(struct sonde_profile *profile);

// Bounds the memory, which nothing else does. Each address that was sampled in a stack counts as a
// further stack, and each task as this many.
#define SONDE_PROFILE_STACKS_A_TASK 16
void sonde_profile_limit_stacks(struct sonde_profile *profile, size_t most);
// Whether that is why something could not be added.
bool sonde_profile_has_too_many_stacks(const struct sonde_profile *profile);

// Adds a whole capture. False on a failure; see sonde_capture_failure.
bool sonde_profile_read(struct sonde_profile *profile, struct sonde_capture *capture,
                        const struct sonde_losses_found *losses);
// Or step by step: the events and gaps of a feed, and among them each counted loss when its time
// has passed. False when memory runs out.
bool sonde_profile_add(struct sonde_profile *profile, const struct sonde_feed_item *item);
bool sonde_profile_add_loss(struct sonde_profile *profile, const struct sonde_gap *loss);

const struct sonde_stacks_summary *sonde_profile_calls(const struct sonde_profile *profile);
// As sonde_stacks_spent_until. No function is given what a core does after its last event.
uint64_t sonde_profile_calls_end(const struct sonde_profile *profile);
// The names of the events that were sampled, such as "cycles"; then NULL.
const char *sonde_profile_event(const struct sonde_profile *profile, size_t index);

struct sonde_profile_query {
    const char *event; // the sampled event, or NULL for the cycles of the call trace
    bool by_core, by_task;
    bool by_line; // of samples only
    bool one_core;
    unsigned core;
    const char *task; // only the task of this name, unless NULL
};

enum sonde_profile_kind {
    SONDE_PROFILE_ALL,
    SONDE_PROFILE_CORE,
    SONDE_PROFILE_TASK,
    SONDE_PROFILE_FUNCTION,
    SONDE_PROFILE_LINE,        // of the function below it
    SONDE_PROFILE_HANDLERS,    // "[interrupt]" or "[exception]", where their stacks begin
    SONDE_PROFILE_NO_SYMBOL,   // code outside all functions
    SONDE_PROFILE_UNATTRIBUTED // cost of which the capture does not tell the function
};

struct sonde_profile_cost {
    enum sonde_profile_kind kind;
    unsigned line;        // in `file`
    const char *name;     // for a line, that of its function
    const char *file;     // of a line, or where a function begins; "" if unknown
    uint64_t self, total; // cycles, or occurrences of the sampled event
    uint64_t count;       // calls; or the samples behind `self`
};

// One distinct stack. A node's descendants follow it at once, its children in order of name.
struct sonde_profile_node {
    struct sonde_profile_cost cost;
    size_t parent; // the root is node 0, and its own parent
    unsigned depth;
};

// A function or a line, in all stacks. A recursive function's total counts each cycle once.
struct sonde_profile_row {
    struct sonde_profile_cost cost;
    unsigned core;    // with by_core
    const char *task; // with by_task, or NULL
};

struct sonde_profile_result {
    uint64_t all, unattributed;
    uint64_t samples, unweighed; // those of unknown period are among the samples, but cost nothing
    // Of `self` and `count`, and of `total`. Samples give estimates, of which these only tell
    // whether anything is missing. Without a call trace beside them, `total` lacks the callees.
    enum sonde_trust self_trust, total_trust;
    // Whether the truth is at most a partial figure plus `unattributed`.
    bool self_bounded, total_bounded;
    const struct sonde_profile_row *row; // by falling self cost
    size_t rows;
    const struct sonde_profile_node *node;
    size_t nodes;
};

// Of all that was added so far; more may be added afterwards. NULL when memory runs out.
struct sonde_profile_result *sonde_profile_result(const struct sonde_profile *profile,
                                                  const struct sonde_profile_query *query);
void sonde_profile_free(struct sonde_profile_result *result);

#ifdef __cplusplus
}
#endif
#endif
