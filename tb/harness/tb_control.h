// The AXI4-Lite master that all cores share. A read and a write may be in flight together, and a
// request may be offered before the previous one is answered.
#ifndef TB_CONTROL_H
#define TB_CONTROL_H

#include <stdbool.h>
#include <stdint.h>

enum tb_response { TB_OKAY = 0, TB_SLVERR = 2, TB_DECERR = 3 };

// Cycles before each channel's valid, and cycles for which the response is stalled.
struct tb_access_delays {
    unsigned address, data, response;
};

struct tb_access {
    bool write;
    uint32_t address;
    uint32_t data; // to write, or as read
    uint8_t strobes;
    const struct tb_access_delays *delays; // NULL draws them at random
    // Results: the response, the cycle of the request's last handshake, the cycle in which the
    // response became valid.
    enum tb_response response;
    uint64_t requested, answered;
};

// Blocks the calling core until the response has been taken.
void tb_access(struct tb_access *access);

// These fail the run unless the response is OKAY.
uint32_t tb_read(uint32_t address);
void tb_write(uint32_t address, uint32_t data);

enum tb_response tb_try_read(uint32_t address, uint32_t *data);
enum tb_response tb_try_write(uint32_t address, uint32_t data);

// The longest random delay: 4 at first, 0 for a master that never waits.
void tb_control_max_delay(unsigned cycles);

#endif
