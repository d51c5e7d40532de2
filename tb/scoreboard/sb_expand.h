// Compressed packets, as docs/format.md tells how to read them.
#ifndef SB_EXPAND_H
#define SB_EXPAND_H

#include "sb.h"

// Writes the packet as it was before compression to `plain`, which has room for a buffer's words.
// Returns its `words` field.
unsigned sb_expand(struct scoreboard *sb, const uint32_t *packet, uint32_t *plain);

#endif
