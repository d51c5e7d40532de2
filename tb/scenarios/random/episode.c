#include "episode.h"

struct episode episode;

uint32_t random_scale(uint32_t most) {
    unsigned bits = 32 - (unsigned)__builtin_clz(most);
    uint32_t limit = UINT32_MAX >> (32 - tb_between(1, bits));
    return tb_between(1, limit < most ? limit : most);
}

void episode_pause(uint64_t cycles) {
    uint64_t left = episode_goes_on() ? episode.end - tb_now() : 0;
    tb_wait(cycles < left ? cycles : left);
}
