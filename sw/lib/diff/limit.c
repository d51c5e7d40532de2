#define _POSIX_C_SOURCE 200809L
#include "limit.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const sondelib_measures[SONDE_DIFF_KINDS][MOST_MEASURES + 1] = {
    [SONDE_DIFF_COUNTER] = {"total"},
    [SONDE_DIFF_RATIO] = {"value"},
    [SONDE_DIFF_SPAN] = {"total", "count", "min", "median", "p99", "max"},
    [SONDE_DIFF_FUNCTION] = {"self", "total", "calls"}};

const char *sonde_diff_kind_name(enum sonde_diff_kind kind) {
    static const char *const names[] = {"counter", "ratio", "span", "function"};
    return names[kind];
}

const char *sonde_diff_verdict_name(enum sonde_diff_verdict verdict) {
    static const char *const names[] = {"", "within", "undecided", "exceeded"};
    return names[verdict];
}

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t");
}

// Digits with perhaps a point, whatever the locale. Returns what follows them, or NULL.
static const char *read_number(const char *at, long double *number) {
    long double digits = 0, scale = 1;
    bool point = false, any = false;
    for (; (*at >= '0' && *at <= '9') || (*at == '.' && !point); at++) {
        if (*at == '.') {
            point = true;
            continue;
        }
        any = true;
        digits = 10 * digits + (*at - '0');
        scale *= point ? 10 : 1;
    }
    *number = digits / scale;
    return any && isfinite(*number) ? skip_spaces(at) : NULL;
}

static bool read_change(struct limit *limit, const char *at) {
    at = skip_spaces(at);
    limit->rise = *at != '-';
    limit->fall = *at != '+';
    at = read_number(skip_spaces(at + (limit->rise != limit->fall)), &limit->amount);
    if (at && *at == '%') {
        limit->share = limit->amount / 100;
        limit->amount = 0;
        at = skip_spaces(at + 1);
        if (*at == '+')
            at = read_number(skip_spaces(at + 1), &limit->amount);
    }
    return at && !*at;
}

// Moves past the word if it stands at `*at`, before one of `ends`.
static bool take_word(const char **at, const char *word, const char *ends) {
    size_t length = strlen(word);
    if (strncasecmp(*at, word, length) != 0)
        return false;
    const char *next = skip_spaces(*at + length);
    if (!*next || !strchr(ends, *next))
        return false;
    *at = next;
    return true;
}

static bool read_subject(struct limit *limit, const char *text, const char *end,
                         struct sonde_decode_error *error) {
    const char *at = skip_spaces(text);
    for (limit->kind = 0; !take_word(&at, sonde_diff_kind_name(limit->kind), ".:=");)
        if (++limit->kind == SONDE_DIFF_KINDS)
            return sondelib_fail(
                error, "the limit \"%.200s\" must begin with counter, ratio, span or function",
                text);
    if (*at == '.') {
        const char *const *measure = sondelib_measures[limit->kind];
        for (at++; *measure && !take_word(&at, *measure, ":=");)
            measure++;
        if (!(limit->measure = *measure))
            return sondelib_fail(
                error,
                "the limit \"%.200s\" has an unknown measure; a span has total, "
                "count, min, median, p99 and max, a function self, total and calls",
                text);
    }
    if (at == end)
        return true;
    if (*at != ':')
        return sondelib_fail(error, "the limit \"%.200s\" needs a colon before its name", text);
    at = skip_spaces(at + 1);
    while (end > at && end[-1] == ' ')
        end--;
    limit->pattern = strndup(at, (size_t)(end - at));
    return limit->pattern || sondelib_fail(error, "%s", strerror(ENOMEM));
}

bool sondelib_limit_parse(struct limit *limit, const char *text, struct sonde_decode_error *error) {
    *limit = (struct limit){.text = strdup(text), .kind = SONDE_DIFF_KINDS};
    if (!limit->text)
        return sondelib_fail(error, "%s", strerror(ENOMEM));
    // A name may hold an equals sign, as in operator==.
    const char *equals = strrchr(text, '=');
    if (!read_change(limit, equals ? equals + 1 : text))
        return sondelib_fail(error,
                             "the limit \"%.200s\" must end in a change such as =5%%, =+200, "
                             "=-0.5%% or =+5%%+200",
                             text);
    return !equals || read_subject(limit, text, equals, error);
}

void sondelib_limit_free(struct limit *limit) {
    free(limit->text);
    free(limit->pattern);
}

static bool applies(const struct limit *limit, const struct sonde_diff_row *row) {
    if ((limit->kind != SONDE_DIFF_KINDS && limit->kind != row->kind) ||
        (limit->measure ? limit->measure != row->measure : !row->main_measure))
        return false;
    if (limit->pattern && strcmp(limit->pattern, row->name) == 0)
        return true;
    // What neither capture knows, such as a ratio of idle counters, counts only when named in full.
    return (row->side[SONDE_DIFF_OLD].trust || row->side[SONDE_DIFF_NEW].trust) &&
           (!limit->pattern || fnmatch(limit->pattern, row->name, 0) == 0);
}

static bool exceeds(const struct limit *limit, long double change, long double old) {
    return change > old * limit->share + limit->amount;
}

// An old value without an upper bound has fallen by all of itself, at worst.
static bool falls_too_far(const struct limit *limit, long double old, long double now) {
    return isinf(old) ? limit->share < 1 : exceeds(limit, old - now, old);
}

enum sonde_diff_verdict sondelib_limit_judge(const struct limit *limit,
                                             const struct sonde_diff_row *row) {
    if (!applies(limit, row))
        return SONDE_DIFF_NO_LIMIT;
    const struct sonde_diff_value *old = &row->side[SONDE_DIFF_OLD];
    const struct sonde_diff_value *now = &row->side[SONDE_DIFF_NEW];
    if ((limit->rise && !isinf(old->most) && exceeds(limit, now->least - old->most, old->most)) ||
        (limit->fall && falls_too_far(limit, old->least, now->most)))
        return SONDE_DIFF_EXCEEDED;
    if ((limit->rise && exceeds(limit, now->most - old->least, old->least)) ||
        (limit->fall && falls_too_far(limit, old->most, now->least)))
        return SONDE_DIFF_UNDECIDED;
    return SONDE_DIFF_WITHIN;
}
