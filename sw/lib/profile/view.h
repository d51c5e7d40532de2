// A profile as one query sees it, on the way to a result.
#ifndef SONDE_VIEW_H
#define SONDE_VIEW_H

#include "profile.h"

struct line {
    const char *function, *file;
    unsigned number;
};

struct view {
    struct sonde_profile_result result; // first, since that is what the caller holds
    const struct sonde_profile *profile;
    const struct sonde_profile_query *query;
    struct tree tree;
    VECTOR(struct line) lines;
    VECTOR(char *) texts; // owns each string once
    struct map text_index, line_index;
    VECTOR(struct sonde_profile_node) nodes;
    VECTOR(struct sonde_profile_row) rows;
};

// view.c. Fills `tree` and `lines`, and the result's trust. False when memory runs out.
bool sondelib_view_select(struct view *view);
// The index of a copy of `text` in `texts`, plus 1; or 0 when memory runs out.
uint32_t sondelib_view_text(struct view *view, const char *text);

#endif
