// Follows each injection packet from its fetch to its completion, and checks each counter record
// against the packet that asked for it.
//
// A burst outside the window never shows on the pins. So if the window changes while the DMA has
// work, these parts are *blind*, and check nothing, until `idle` says that the work is over.
#ifndef SB_DMA_H
#define SB_DMA_H

#include "sb.h"

enum { SB_MAX_FIFOS = 8 };
enum sb_operation { SB_COPY = 1, SB_LOAD_VALUES = 2, SB_SAMPLE = 3 };
enum { SB_WITH_CLEAR = 1 << 8, SB_WITH_IRQ = 1 << 9, SB_WITH_OVERWRITE = 1 << 10 };

struct sb_packet {
    uint32_t command; // word 0
    unsigned first, count;
    uint64_t address;
    uint32_t period, records, slots;
    uint16_t number;
    uint64_t fetched; // cycle
};

static inline unsigned sb_record_words(unsigned count) {
    return 8 + 4 * ((count + 1) / 2);
}

static inline uint32_t sb_fifo_register(unsigned fifo, uint32_t offset) {
    return SONDE_FIFO + fifo * SONDE_FIFO_STRIDE + offset;
}

void sb_dma_open(struct scoreboard *sb);
void sb_dma_close(struct scoreboard *sb);
void sb_dma_cycle(struct scoreboard *sb, const struct sonde_outputs *out);
void sb_dma_access(struct scoreboard *sb, const struct sb_access *access);
void sb_dma_read(struct scoreboard *sb, const struct sb_burst *burst);
void sb_dma_window_changed(struct scoreboard *sb);
void sb_dma_idle(struct scoreboard *sb);
bool sb_dma_is_blind(const struct scoreboard *sb);

// The FIFO's oldest copy whose record has not been written, or NULL.
const struct sb_packet *sb_dma_next_copy(const struct scoreboard *sb, unsigned fifo);
void sb_dma_copy_written(struct scoreboard *sb, unsigned fifo);
void sb_dma_copy_answered(struct scoreboard *sb, unsigned fifo, bool failed);

void sb_records_open(struct scoreboard *sb);
void sb_records_close(struct scoreboard *sb);
bool sb_records_expect(const struct scoreboard *sb, const struct sb_burst *burst);
// Returns the ticket for sb_records_answered, which ignores a ticket of 0.
uint64_t sb_records_write(struct scoreboard *sb, const struct sb_burst *burst);
void sb_records_answered(struct scoreboard *sb, uint64_t ticket, bool failed);
void sb_records_idle(struct scoreboard *sb, bool was_blind);
// Loads decide the LOADED bit. No snapshot still to be seen is from before `cycle`.
void sb_records_note_load(struct scoreboard *sb, struct sb_span span);
void sb_records_forget_loads(struct scoreboard *sb, uint64_t cycle);

void sb_changes_open(struct scoreboard *sb);
void sb_changes_close(struct scoreboard *sb);
void sb_changes_restart(struct scoreboard *sb);
void sb_changes_lose_sight(struct scoreboard *sb);
void sb_changes_access(struct scoreboard *sb, const struct sb_access *access);
void sb_changes_load(struct scoreboard *sb, const struct sb_packet *load);
// A record of format 2, by its first and last four words.
void sb_changes_check(struct scoreboard *sb, const uint32_t *head, const uint32_t *tail,
                      struct sb_span snapshot);

#endif
