// The models of rtl/common, and of the register bus, that more than one block uses.
//
// The model has the RTL's timing, but not its means: it computes with whole numbers and structs. A
// step is one rising edge. Steps work in place, so each reads a field before it replaces it.
#ifndef SONDE_MODEL_COMMON_H
#define SONDE_MODEL_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "sonde_pins.h"

// A field of the generated headers, such as SONDE_COUNTER_CONFIG_LINE: out of a word, and into one.
#define SONDE_FIELD_OF(word, field) (((word)&field##_MASK) >> field##_LSB)
#define SONDE_IN_FIELD(value, field) ((uint32_t)(value) << field##_LSB & field##_MASK)

// The lowest `bits` bits, for 0 to 64.
static inline uint64_t sonde_mask(unsigned bits) {
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

// As $clog2.
static inline unsigned sonde_clog2(uint64_t count) {
    unsigned bits = 0;
    while (((uint64_t)1 << bits) < count) {
        bits++;
    }
    return bits;
}

// Inside a fixed window, the blocks' addresses have only so many bits, and count from this base.
static inline unsigned sonde_address_bits(const struct sonde_model_params *params) {
    unsigned pages = params->fixed_window_pages;
    return pages != 0 ? 12 + sonde_clog2(pages) : params->axi_addr_width;
}

static inline uint64_t sonde_window_base(const struct sonde_model_params *params) {
    return (uint64_t)params->fixed_window_first << 12;
}

// The model holds a one-hot vector as the index of its bit, and an all-zero one as this.
enum { SONDE_NOBODY = -1 };

// ---- sonde_fifo, of any struct.

struct sonde_model_fifo {
    unsigned char *ram;
    void *data; // the head, while `valid`
    size_t entry_bytes;
    unsigned depth, write_q, read_q;
    bool valid;
};

// False if memory is short.
static inline bool sonde_model_fifo_init(struct sonde_model_fifo *fifo, size_t entry_bytes,
                                         unsigned entries) {
    unsigned depth = entries < 4 ? 4 : 1U << sonde_clog2(entries);
    *fifo = (struct sonde_model_fifo){.ram = calloc(depth, entry_bytes),
                                      .data = calloc(1, entry_bytes),
                                      .entry_bytes = entry_bytes,
                                      .depth = depth};
    return fifo->ram != NULL && fifo->data != NULL;
}

static inline void sonde_model_fifo_free(struct sonde_model_fifo *fifo) {
    free(fifo->ram);
    free(fifo->data);
}

static inline bool sonde_model_fifo_empty(const struct sonde_model_fifo *fifo) {
    return !fifo->valid && fifo->write_q == fifo->read_q;
}

// `push_data` is NULL for no push.
static inline void sonde_model_fifo_step(struct sonde_model_fifo *fifo, bool rst,
                                         const void *push_data, bool pop) {
    if (!fifo->valid || pop) {
        fifo->valid = fifo->write_q != fifo->read_q;
        if (fifo->valid) {
            memcpy(fifo->data, fifo->ram + fifo->read_q * fifo->entry_bytes, fifo->entry_bytes);
            fifo->read_q = (fifo->read_q + 1) & (fifo->depth - 1);
        }
    }
    if (push_data != NULL) {
        memcpy(fifo->ram + fifo->write_q * fifo->entry_bytes, push_data, fifo->entry_bytes);
        fifo->write_q = (fifo->write_q + 1) & (fifo->depth - 1);
    }
    if (rst) {
        fifo->write_q = fifo->read_q = 0;
        fifo->valid = false;
    }
}

// ---- sonde_timer

struct sonde_model_timer {
    uint32_t left; // cycles until the next tick, or 0 when a round begins
    bool tick;
};

static inline void sonde_model_timer_step(struct sonde_model_timer *timer, bool restart,
                                          uint32_t period) {
    timer->left = restart ? 0 : (timer->left != 0 ? timer->left : period) - 1;
    timer->tick = !restart && timer->left == 0;
}

// For sonde_skip.h. A timer that is held at its start stays there.
static inline void sonde_model_timer_skip(struct sonde_model_timer *timer, uint64_t fours) {
    timer->left += timer->left != 0 ? 4 * (uint32_t)fours : 0;
}

// ---- sonde_arbiter

struct sonde_model_arbiter {
    int grant;       // or SONDE_NOBODY
    int preferred_q; // the requester after the one served last
};

// `request` has a bit for each requester.
static inline void sonde_model_arbiter_step(struct sonde_model_arbiter *arbiter, bool rst,
                                            uint32_t request, bool taken) {
    int next = request >> arbiter->preferred_q != 0 ? arbiter->preferred_q : 0;
    while (request != 0 && (request >> next & 1) == 0) {
        next++;
    }
    if (taken) {
        arbiter->preferred_q = arbiter->grant + 1;
    }
    arbiter->grant = request != 0 ? next : SONDE_NOBODY;
    if (rst) {
        *arbiter = (struct sonde_model_arbiter){.grant = SONDE_NOBODY};
    }
}

// ---- The register bus of sonde_control_port, and sonde_reg_page

struct sonde_reg_request {
    bool reg_start, reg_write;
    uint32_t reg_addr; // in words, as on the RTL's ports
    uint32_t reg_wdata;
};

struct sonde_reg_answer {
    bool reg_done, reg_error;
    uint32_t reg_rdata;
};

// The half of a 64-bit register that is at a byte offset, and that register with the half replaced.
static inline uint32_t sonde_half(uint64_t value, uint32_t offset) {
    return (uint32_t)(value >> offset % 8 * 8);
}

static inline uint64_t sonde_with_half(uint64_t value, uint32_t offset, uint32_t half) {
    return value ^ (uint64_t)(half ^ sonde_half(value, offset)) << offset % 8 * 8;
}

struct sonde_model_reg_page {
    bool active_q;
    int selected; // the byte offset of the register accessed in this cycle, or SONDE_NOBODY
    struct sonde_reg_answer answer;
};

// The `offset` for the step below. `mapped` has a bit for each of the page's 32 words that is a
// register. The other half of a register's 8 bytes may be read too, and must then give 0.
static inline int sonde_model_reg_page_decode(uint32_t mapped, uint32_t offset, bool write) {
    uint32_t word = offset / 4;
    bool known = word < 32 && ((mapped >> word & 1) || (!write && (mapped >> (word ^ 1) & 1)));
    return known ? (int)offset : SONDE_NOBODY;
}

// `offset` is the byte offset of the register that a starting access names, or SONDE_NOBODY if
// there is none. `value` is what `selected` reads, and `refused` that a write to it fails.
static inline void sonde_model_reg_page_step(struct sonde_model_reg_page *page, bool rst,
                                             bool reg_start, int offset, uint32_t value,
                                             bool refused) {
    bool unmapped = page->active_q && page->selected == SONDE_NOBODY;
    page->answer = (struct sonde_reg_answer){page->active_q, unmapped || refused, value};
    page->active_q = reg_start;
    page->selected = reg_start ? offset : SONDE_NOBODY;
    if (rst) {
        *page = (struct sonde_model_reg_page){.selected = SONDE_NOBODY};
    }
}

#endif
