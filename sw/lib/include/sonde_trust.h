// How far a result of the analysis can be trusted.
#ifndef SONDE_TRUST_H
#define SONDE_TRUST_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// In rising order, so zeroed memory claims nothing.
enum sonde_trust {
    SONDE_UNKNOWN, // there is no value
    SONDE_PARTIAL, // something may be missing: a count is at most the truth
    SONDE_EXACT
};

struct sonde_figure {
    uint64_t value;
    enum sonde_trust trust;
};

static inline enum sonde_trust sonde_trust_least(enum sonde_trust a, enum sonde_trust b) {
    return a < b ? a : b;
}

// "unknown", "partial" or "exact".
const char *sonde_trust_name(enum sonde_trust trust);

#ifdef __cplusplus
}
#endif
#endif
