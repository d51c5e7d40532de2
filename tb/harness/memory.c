// How the slave behaves: its stalls, latency and errors.
#include "tb_parts.h"

enum { CHANNELS = 5, MILLION = 1000000 };

struct tb_memory_totals tb_totals;

static struct tb_memory_profile profile;
static uint64_t stalled_until[CHANNELS];
static bool guard_off;
static struct {
    uint64_t first, last;
    unsigned accesses, bursts;
    enum tb_response response;
} failing;

struct tb_memory_profile *tb_memory_profile(void) {
    return &profile;
}

const struct tb_memory_totals *tb_memory_totals(void) {
    return &tb_totals;
}

struct tb_memory_profile tb_memory_fixed(unsigned latency) {
    return (struct tb_memory_profile){.min_latency = latency, .max_latency = latency};
}

static unsigned random_stall(void) {
    return tb_chance(1, 4) ? 0 : tb_between(0, 50);
}

struct tb_memory_profile tb_memory_random(void) {
    struct tb_memory_profile drawn = {.posts_writes = true};
    drawn.aw_stall = random_stall();
    drawn.w_stall = random_stall();
    drawn.b_stall = random_stall();
    drawn.ar_stall = random_stall();
    drawn.r_stall = random_stall();
    drawn.max_latency = tb_between(0, 40);
    drawn.waits_for_both = tb_chance(1, 4);
    return drawn;
}

void tb_memory_guard(bool on) {
    guard_off = !on;
}

void tb_memory_stall(unsigned channels, uint64_t cycles) {
    for (unsigned i = 0; i < CHANNELS; i++) {
        if (channels >> i & 1) {
            stalled_until[i] = cycles > UINT64_MAX - tb_now() ? UINT64_MAX : tb_now() + cycles;
        }
    }
}

unsigned tb_memory_stalls(void) {
    if (tb_chance(profile.long_stalls_ppm, MILLION)) {
        unsigned channels = tb_between(1, TB_ALL_CHANNELS);
        tb_memory_stall(channels, tb_between(0, profile.max_long_stall));
    }
    const unsigned percent[CHANNELS] = {profile.aw_stall, profile.w_stall, profile.b_stall,
                                        profile.ar_stall, profile.r_stall};
    uint64_t now = tb_now();
    uint64_t dice = tb_random();
    unsigned stalled = 0;
    for (unsigned i = 0; i < CHANNELS; i++, dice >>= 12) {
        stalled |= (unsigned)(((dice & 0xFFF) * 100 >> 12 < percent[i]) | (now < stalled_until[i]))
                   << i;
    }
    return stalled;
}

unsigned tb_memory_latency(void) {
    return profile.max_latency > profile.min_latency
               ? tb_between(profile.min_latency, profile.max_latency)
               : profile.min_latency;
}

void tb_memory_fail(uint64_t address, uint64_t bytes, unsigned accesses, enum tb_response response,
                    unsigned bursts) {
    failing.first = address;
    failing.last = address + (bytes - 1);
    failing.accesses = accesses;
    failing.response = response;
    failing.bursts = bursts;
}

void tb_memory_admit(struct tb_burst *burst, unsigned access) {
    unsigned bytes = burst->beats * burst->beat_bytes;
    burst->fail_from = burst->address;
    burst->fail_last = burst->address + (bytes - 1);
    burst->response = TB_OKAY;
    burst->forbidden = !tb_memory_permits(burst->address, bytes, access);
    CHECK_MSG(guard_off || !burst->forbidden,
              "the guard saw a %s of %u bytes at 0x%" PRIx64 ", outside what software gave",
              access == TB_READS ? "read" : "write", bytes, burst->address);
    if (burst->forbidden) {
        burst->response = TB_DECERR;
    } else if (failing.bursts > 0 && (failing.accesses & access) != 0 &&
               failing.first <= burst->fail_last && burst->fail_from <= failing.last) {
        failing.bursts--;
        burst->response = failing.response;
        burst->fail_from = failing.first;
        burst->fail_last = failing.last;
    } else if (tb_chance(access == TB_READS ? profile.read_errors_ppm : profile.write_errors_ppm,
                         MILLION)) {
        burst->response = tb_chance(1, 2) ? TB_SLVERR : TB_DECERR;
        burst->fail_from += tb_below(bytes);
        burst->fail_last = tb_chance(1, 2) ? burst->fail_from : burst->fail_last;
    }
}
