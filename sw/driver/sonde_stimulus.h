// Trace events from software, through a stimulus port (rtl/adapters/sonde_stimulus.v).
//
// `port` is the base address of the calling core's own port, mapped as ordered device memory.
// With constant arguments each function compiles to one store for each payload word. All of them
// may be called from interrupt handlers without masking; docs/adapters.md gives the nesting limit.
#ifndef SONDE_STIMULUS_H
#define SONDE_STIMULUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In a class that the names file defines as `spans`, an id is a span's number plus one of these.
#define SONDE_SPAN_BEGIN 0x40U
#define SONDE_SPAN_END 0x80U
#define SONDE_SPANS 64U

#define SONDE_STIMULUS_MAX_WORDS 8U
// Values of the length field that are no length.
#define SONDE_STIMULUS_INVALID 9U
#define SONDE_STIMULUS_STAGE 15U

// The word of a port to store to. Each field must be in range.
#define SONDE_STIMULUS_WORD(channel, event_class, id, length)                                      \
    ((uint32_t)(channel) << 16 | (uint32_t)(event_class) << 12 | (uint32_t)(id) << 4 |             \
     (uint32_t)(length))

// Every store to a port goes through here. `volatile` alone is not enough: GCC 12 repeats a loop's
// volatile stores after the loop when it sinks another store past them, and that would emit an
// event twice. The barrier also keeps the traced code's memory accesses on their side of the event.
static inline void sonde_stimulus_store(volatile uint32_t *word, uint32_t value) {
#ifdef __GNUC__
    __asm__ volatile("" : : : "memory");
#endif
    *word = value;
#ifdef __GNUC__
    __asm__ volatile("" : : : "memory");
#endif
}

// The events that the port has given up since reset. Only a port with a TIMEOUT can be read.
static inline uint32_t sonde_stimulus_given_up(const volatile uint32_t *port) {
    return port[0];
}

static inline bool sonde_stimulus_fits(uint32_t channel, uint32_t event_class, uint32_t id,
                                       size_t count) {
    return channel <= 255 && event_class <= 15 && id <= 255 && count <= SONDE_STIMULUS_MAX_WORDS;
}

// Emits an event of `count` payload words. An argument that the address has no room for makes it
// an event that Sonde counts as out of range, so the mistake shows in the capture.
static inline void sonde_emit_words(volatile uint32_t *port, uint32_t channel, uint32_t event_class,
                                    uint32_t id, const uint32_t *words, size_t count) {
    if (!sonde_stimulus_fits(channel, event_class, id, count)) {
        sonde_stimulus_store(&port[SONDE_STIMULUS_INVALID], 0);
        return;
    }
    // Staging through the event's own channel keeps every store inside that channel's pages.
    volatile uint32_t *event = port + SONDE_STIMULUS_WORD(channel, event_class, id, 0);
    for (size_t i = 1; i < count; i++)
        sonde_stimulus_store(&event[SONDE_STIMULUS_STAGE], words[i - 1]);
    sonde_stimulus_store(&event[count], count ? words[count - 1] : 0);
}

// Emits an event with no payload.
static inline void sonde_emit(volatile uint32_t *port, uint32_t channel, uint32_t event_class,
                              uint32_t id) {
    sonde_emit_words(port, channel, event_class, id, NULL, 0);
}

// Emits an event with one payload word.
static inline void sonde_emit_word(volatile uint32_t *port, uint32_t channel, uint32_t event_class,
                                   uint32_t id, uint32_t word) {
    sonde_emit_words(port, channel, event_class, id, &word, 1);
}

// Spans of one source, channel and class nest: end the one that began last.
static inline void sonde_span_begin(volatile uint32_t *port, uint32_t channel, uint32_t event_class,
                                    uint32_t span) {
    sonde_emit(port, channel, event_class, span < SONDE_SPANS ? SONDE_SPAN_BEGIN + span : ~0U);
}

static inline void sonde_span_end(volatile uint32_t *port, uint32_t channel, uint32_t event_class,
                                  uint32_t span) {
    sonde_emit(port, channel, event_class, span < SONDE_SPANS ? SONDE_SPAN_END + span : ~0U);
}

#endif
