// The recent past of the event lines, of `freeze` and of the time.
#ifndef SB_LINES_H
#define SB_LINES_H

#include "sb.h"

struct sb_lines {
    struct sb_queue changes; // an entry for each cycle that differs from the one before
    struct sb_queue times;   // numbered by cycle
    unsigned words, width;
};

void sb_lines_open(struct sb_lines *lines, const struct scoreboard *sb);
void sb_lines_close(struct sb_lines *lines);
void sb_lines_log(struct sb_lines *lines, const struct scoreboard *sb,
                  const struct sonde_inputs *in);
void sb_lines_forget(struct sb_lines *lines, uint64_t before_cycle);

// The first cycle in the log whose time is at least this, or the one after the log.
uint64_t sb_lines_find_time(const struct sb_lines *lines, uint64_t time);

// What a running counter in this mode adds in the cycles from `from` to before `to`. `hint`
// starts as 0, and speeds up calls whose `from` never goes back.
uint64_t sb_lines_count(const struct sb_lines *lines, uint64_t *hint, unsigned line, unsigned mode,
                        bool new_line, uint64_t from, uint64_t to);

#endif
