// Collects the words of SONDE_LOG messages from their events. sonde_firmware_message formats them.
#ifndef SONDE_MESSAGES_H
#define SONDE_MESSAGES_H

#include "sonde_feed.h"
#include "sonde_names.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_MESSAGES_MAX_WORDS 16
#define SONDE_MESSAGES_MAX_UNFINISHED 64 // beyond this many, the oldest is given up

struct sonde_message {
    uint64_t time; // of its first event
    uint8_t source, channel, event_class, core;
    bool whole;
    unsigned words; // 0 if only its end was seen
    uint32_t word[SONDE_MESSAGES_MAX_WORDS];
};

// Told of each message once: during its last event if it is whole, or else when it is given up.
struct sonde_messages_sink {
    void *context;
    void (*take)(void *context, const struct sonde_message *message);
};

struct sonde_messages;

// `names` must outlast the result. NULL when memory runs out.
struct sonde_messages *sonde_messages_open(const struct sonde_names *names,
                                           struct sonde_messages_sink sink);
// Add the events and gaps of a feed, and then finish, which gives up the unfinished.
void sonde_messages_add(struct sonde_messages *messages, const struct sonde_feed_item *item);
void sonde_messages_finish(struct sonde_messages *messages);
void sonde_messages_close(struct sonde_messages *messages);

#ifdef __cplusplus
}
#endif
#endif
