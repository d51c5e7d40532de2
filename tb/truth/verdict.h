// How a run fails, and the rule that every figure is held to.
#ifndef TRUTH_VERDICT_H
#define TRUTH_VERDICT_H

#include "sonde.h"

enum trust { EXACT, PARTIAL, UNKNOWN, TRUSTS };
enum subject { ABOUT_COUNTS, ABOUT_RATIOS, ABOUT_FATES, ABOUT_SPANS, SUBJECTS };

struct figure {
    uint64_t value;
    enum trust trust;
};

// How many figures have been judged.
extern uint64_t judged[SUBJECTS][TRUSTS];

// Ends the program, with what it takes to repeat the run.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))
#define MUST(call) must(call, #call)
void must(enum sonde_error error, const char *call);

// An exact figure equals the truth, and a partial one is at most that.
void judge(enum subject subject, const char *what, struct figure shown, uint64_t truth,
           bool must_be_exact);

void verdict_begin_run(uint64_t seed);
// A failure quotes this line of the command's output, until the next call. It may be null.
void verdict_quote(const char *line);

#endif
