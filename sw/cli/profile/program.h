// What the views share that show functions, source lines, tasks and messages.
#ifndef SONDE_PROGRAM_VIEWS_H
#define SONDE_PROGRAM_VIEWS_H

#include "analysis.h"
#include "output.h"
#include "sonde_messages.h"
#include "sonde_profile.h"

// Holds a function's name and a little more.
struct phrase {
    char text[SONDE_FIRMWARE_MAX_TEXT + 64];
};

// program.c
struct sonde_firmware_file read_file_option(const char *value); // FILE or CORE=FILE
void open_firmware(struct job *job);
bool has_lines(const struct job *job);
struct phrase address_phrase(const struct job *job, unsigned core, uint32_t address); // "main+0x1c"
struct phrase task_phrase(const struct job *job, unsigned core, uint32_t task);
// With a remark if the message is incomplete, or does not fit its format. `place` may be NULL.
struct phrase message_phrase(const struct job *job, const struct sonde_message *message,
                             struct phrase *place);
// What a payload word stands for, if it is an address of code or a task and that has a name.
bool word_phrase(const struct job *job, const struct sonde_decode_event *event, unsigned index,
                 struct phrase *phrase);
bool defines_family(const struct job *job, enum sonde_names_family family);
// Warns if the calls of a trace do not fit the ELF.
void check_calls(const struct job *job, const struct sonde_stacks_summary *calls);

// passes.c. The feed holds events and the narrow gaps.
struct sonde_feed *open_feed(const struct job *job);
void close_feed(const struct job *job, struct sonde_feed *feed);
void for_each_message(const struct job *job, struct sonde_messages_sink sink);
bool selection_has_message(const struct selection *selection, const struct sonde_message *message);

// From a task's switch up to the core's next, or to a gap that may hide one.
struct turn {
    uint8_t source, channel, event_class, core;
    uint32_t task;
    uint64_t begin, end;
};
void for_each_turn(const struct job *job, void (*take)(void *context, const struct turn *turn),
                   void *context);

// Calls `take` for each selected event. With an ELF, `message` is the one that it completes, if
// any.
void for_each_event(const struct selection *selection,
                    void (*take)(void *context, const struct sonde_decode_event *event,
                                 const struct sonde_message *message),
                    void *context);

// profile.c
struct sonde_profile *read_profile(const struct job *job, const struct sonde_period *window);
// The event that --by names. Without that option: NULL for the call trace if it is wanted and
// there, or else the first event that was sampled.
const char *choose_event(const struct job *job, const struct sonde_profile *profile, bool calls);

// pprof.c
void write_pprof(struct output *out, const struct sonde_profile_result *result, const char *event);

#endif
