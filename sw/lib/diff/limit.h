// The measures of a comparison, and the limits on their change.
#ifndef SONDE_LIMIT_H
#define SONDE_LIMIT_H

#include "../common/support.h"
#include "sonde_diff.h"

enum { MOST_MEASURES = 6 };
// For each kind, with the main one first and NULL after the last.
extern const char *const sondelib_measures[SONDE_DIFF_KINDS][MOST_MEASURES + 1];

struct limit {
    char *text;                // as given
    enum sonde_diff_kind kind; // SONDE_DIFF_KINDS for all
    const char *measure;       // NULL for the main one
    char *pattern;             // NULL for all names
    bool rise, fall;           // which of them it bounds
    long double share, amount; // the change may be this share of the old value, plus this amount
};

// Free the limit also after a failure.
bool sondelib_limit_parse(struct limit *limit, const char *text, struct sonde_decode_error *error);
void sondelib_limit_free(struct limit *limit);
enum sonde_diff_verdict sondelib_limit_judge(const struct limit *limit,
                                             const struct sonde_diff_row *row);

#endif
