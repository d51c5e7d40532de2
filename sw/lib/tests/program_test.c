// The properties that `make fuzz` checks of formats, streams of events and limits, on seeded
// inputs.
#include "check.h"
#include "properties.h"

// Each input is made of the given pieces, or of any bytes.
static void check_inputs(const char *(*properties)(const uint8_t *, size_t),
                         const char *const *pieces, uint32_t kinds, uint32_t most) {
    static uint8_t data[4096];
    for (; test_case < 2000; test_case++) {
        uint64_t seed = test_case;
        size_t size = 0;
        for (uint32_t left = draw(&seed, most); left > 0; left--) {
            const char *piece = pieces ? pieces[draw(&seed, kinds)] : "";
            if (!*piece)
                data[size++] = (uint8_t)draw(&seed, 256);
            while (*piece)
                data[size++] = (uint8_t)*piece++;
        }
        const char *broken = properties(data, size);
        if (broken)
            check_failed(__FILE__, __LINE__, broken);
    }
}

TEST(any_stream_of_events_gives_a_profile_that_adds_up) {
    check_inputs(events_properties, NULL, 0, 1000);
}

TEST(any_format_gives_plain_text) {
    static const char *const pieces[] = {"",  "%", "%", "%", "*", ".", "-", "999", "ll",
                                         "h", "d", "s", "f", "c", "n", "x", "\xC3"};
    check_inputs(format_properties, pieces, sizeof pieces / sizeof *pieces, 80);
}

TEST(any_limit_is_refused_or_holds_for_no_change) {
    static const char *const pieces[] = {"",  "function", ".calls", ":", "f", "*",
                                         "=", "+",        "-",      "5", "%", ".5"};
    check_inputs(limit_properties, pieces, sizeof pieces / sizeof *pieces, 7);
}
