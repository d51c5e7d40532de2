// Patterns on the event lines.
#include "tb_parts.h"

#include <string.h>

enum spell { LOW, MAXIMAL, DENSE, SPARSE, SPELLS };

static enum tb_lines pattern;
static enum spell spell;
static uint64_t spell_ends;

void tb_set_line(unsigned line, unsigned value) {
    const struct sonde_model_params *p = tb_params();
    CHECK_MSG(line < p->counters * p->events_per_counter, "there is no line %u", line);
    sonde_set_line(tb_inputs(), p->inc_width, line, value);
}

void tb_drive_lines(enum tb_lines chosen) {
    pattern = chosen;
    spell = chosen == TB_LINES_LOW ? LOW : chosen == TB_LINES_MAX ? MAXIMAL : DENSE;
    spell_ends = 0;
}

void tb_lines_drive(struct sonde_inputs *in) {
    if (pattern == TB_LINES_HELD) {
        return;
    }
    const struct sonde_model_params *p = tb_params();
    if (pattern == TB_LINES_PHASES && tb_now() >= spell_ends) {
        spell = (enum spell)tb_below(SPELLS);
        // Long enough, at times, for the low part of a counter to wrap.
        spell_ends = tb_now() + tb_between(1, tb_chance(1, 4) ? 16 * p->counters + 64 : 64);
    }
    unsigned bits = (p->counters > 0 ? p->counters : 1) * p->events_per_counter * p->inc_width;
    size_t words = (bits + 31) / 32;
    if (spell == LOW || spell == MAXIMAL) {
        memset(in->event_lines, spell == LOW ? 0 : 0xFF, 4 * words);
    } else {
        tb_random_fill(in->event_lines, 4 * words);
    }
    for (size_t i = 0; spell == SPARSE && i < words; i++) {
        uint64_t mask = tb_random();
        in->event_lines[i] &= (uint32_t)(mask & mask >> 32);
    }
    in->event_lines[words - 1] &= UINT32_MAX >> (32 * words - bits);
}
