// SONDE_LOG("rx %d bytes", n): a message that costs one store for its format, and one for each word
// of its arguments. The format stays in the ELF, and the host prints it. See docs/firmware.md.
//
// Define SONDE_LOG_PORT as the calling core's stimulus port, and put this in the linker script:
//
//     .sonde_log 0 (INFO) : { KEEP(*(.sonde_log)) }
//
// It needs GCC or Clang, in C or C++, and none of the driver's C files.
#ifndef SONDE_LOG_H
#define SONDE_LOG_H

#include "sonde_events.h"
#include "sonde_stimulus.h"

// The messages' category. The names file must define the class as `log`.
#ifndef SONDE_LOG_CHANNEL
#define SONDE_LOG_CHANNEL 0
#endif
#ifndef SONDE_LOG_CLASS
#define SONDE_LOG_CLASS 0
#endif

// The most words in one event, up to Sonde's TRACE_PAYLOAD_WORDS. More than 1 saves room in the
// trace, but then threads must not preempt each other within a message. Handlers always may.
#ifndef SONDE_LOG_WORDS
#define SONDE_LOG_WORDS 1
#endif

// The format is a string literal. Each argument is evaluated once, before the first store.
#define SONDE_LOG(...)                                                                             \
    do {                                                                                           \
        static const char sonde_log_entry[] __attribute__((section(".sonde_log"), aligned(1))) =   \
            SONDE_LOG_FORMAT_(__VA_ARGS__, ) "\0" __FILE__ ":" SONDE_LOG_TEXT_(__LINE__);          \
        if (0)                                                                                     \
            sonde_log_check_(__VA_ARGS__);                                                         \
        typedef char sonde_log_takes_15_words_of_arguments_at_most                                 \
            [SONDE_LOG_EACH_(SONDE_LOG_PLUS_WORDS_, __VA_ARGS__) + 0 <= 15 ? 1 : -1]               \
            __attribute__((unused));                                                               \
        uint32_t sonde_log_words[16];                                                              \
        uint32_t sonde_log_count = 0;                                                              \
        sonde_log_words[sonde_log_count++] = (uint32_t)(uintptr_t)sonde_log_entry;                 \
        SONDE_LOG_EACH_(SONDE_LOG_APPEND_, __VA_ARGS__)                                            \
        sonde_log_send_(SONDE_LOG_PORT, SONDE_LOG_CHANNEL, SONDE_LOG_CLASS, SONDE_LOG_WORDS,       \
                        sonde_log_words, sonde_log_count);                                         \
    } while (0)

// ---- The rest is private.

// Never called. It makes -Wformat check the arguments.
__attribute__((format(printf, 1, 2))) static inline void sonde_log_check_(const char *format, ...) {
    (void)format;
}

// Unrolled, this leaves only the stores.
__attribute__((always_inline)) static inline void
sonde_log_send_(volatile uint32_t *port, uint32_t channel, uint32_t event_class,
                uint32_t words_per_event, const uint32_t *words, uint32_t count) {
    if (words_per_event == 0 || !sonde_stimulus_fits(channel, event_class, 0, words_per_event)) {
        sonde_stimulus_store(&port[SONDE_STIMULUS_INVALID], 0);
        return;
    }
    uint32_t first_id = SONDE_LOG_FIRST, length = 0;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < count; i++) {
        uint32_t to_come = count - 1 - i;
        bool ends_event = ++length == words_per_event || to_come == 0;
        sonde_stimulus_store(&port[SONDE_STIMULUS_WORD(channel, event_class, first_id + to_come,
                                                       ends_event ? length : SONDE_STIMULUS_STAGE)],
                             words[i]);
        if (ends_event) {
            first_id = SONDE_LOG_MORE;
            length = 0;
        }
    }
}

#define SONDE_LOG_FORMAT_(format, ...) format
#define SONDE_LOG_QUOTE_(text) #text
#define SONDE_LOG_TEXT_(macro) SONDE_LOG_QUOTE_(macro)

// An argument's type, with small integers promoted and arrays turned into pointers.
#define SONDE_LOG_TYPE_(x) __typeof__(1 ? (x) : 0)
#define SONDE_LOG_IS_REAL_(x)                                                                      \
    (__builtin_classify_type((SONDE_LOG_TYPE_(x))0) == __builtin_classify_type(0.0))
// NOLINTNEXTLINE(bugprone-macro-parentheses): a term of a sum
#define SONDE_LOG_PLUS_WORDS_(x) +(SONDE_LOG_IS_REAL_(x) || sizeof(SONDE_LOG_TYPE_(x)) > 4 ? 2 : 1)

// No cast suits integers, pointers and reals alike, so a union takes the argument's bits.
#define SONDE_LOG_APPEND_(x)                                                                       \
    {                                                                                              \
        typedef char                                                                               \
            sonde_log_takes_no_argument_wider_than_64_bits[sizeof(SONDE_LOG_TYPE_(x)) <= 8 ? 1     \
                                                                                           : -1]   \
            __attribute__((unused));                                                               \
        union {                                                                                    \
            SONDE_LOG_TYPE_(x) value;                                                              \
            uint32_t word;                                                                         \
            uint64_t pair;                                                                         \
            float single;                                                                          \
            double real;                                                                           \
        } sonde_log_bits = {x};                                                                    \
        if (!SONDE_LOG_IS_REAL_(x) && sizeof(SONDE_LOG_TYPE_(x)) == 4) {                           \
            sonde_log_words[sonde_log_count++] = sonde_log_bits.word;                              \
        } else {                                                                                   \
            if (sizeof(SONDE_LOG_TYPE_(x)) == 4)                                                   \
                sonde_log_bits.real = (double)sonde_log_bits.single;                               \
            sonde_log_words[sonde_log_count++] = (uint32_t)sonde_log_bits.pair;                    \
            sonde_log_words[sonde_log_count++] = (uint32_t)(sonde_log_bits.pair >> 32);            \
        }                                                                                          \
    }

// Applies F to each argument after the format.
#define SONDE_LOG_EACH_(F, ...)                                                                    \
    SONDE_LOG_PICK_(__VA_ARGS__, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, )           \
    (F, __VA_ARGS__, )
#define SONDE_LOG_PICK_(format, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, count, ...)           \
    SONDE_LOG_EACH_##count
#define SONDE_LOG_EACH_0(F, done, ...)
#define SONDE_LOG_EACH_1(F, done, x, ...) F(x) SONDE_LOG_EACH_0(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_2(F, done, x, ...) F(x) SONDE_LOG_EACH_1(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_3(F, done, x, ...) F(x) SONDE_LOG_EACH_2(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_4(F, done, x, ...) F(x) SONDE_LOG_EACH_3(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_5(F, done, x, ...) F(x) SONDE_LOG_EACH_4(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_6(F, done, x, ...) F(x) SONDE_LOG_EACH_5(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_7(F, done, x, ...) F(x) SONDE_LOG_EACH_6(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_8(F, done, x, ...) F(x) SONDE_LOG_EACH_7(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_9(F, done, x, ...) F(x) SONDE_LOG_EACH_8(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_10(F, done, x, ...) F(x) SONDE_LOG_EACH_9(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_11(F, done, x, ...) F(x) SONDE_LOG_EACH_10(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_12(F, done, x, ...) F(x) SONDE_LOG_EACH_11(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_13(F, done, x, ...) F(x) SONDE_LOG_EACH_12(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_14(F, done, x, ...) F(x) SONDE_LOG_EACH_13(F, x, __VA_ARGS__)
#define SONDE_LOG_EACH_15(F, done, x, ...) F(x) SONDE_LOG_EACH_14(F, x, __VA_ARGS__)

#endif
