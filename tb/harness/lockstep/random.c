#include "tb_random.h"

#include <string.h>

uint64_t tb_random_state;

void tb_random_fill(void *data, size_t bytes) {
    uint8_t *at = data;
    for (; bytes >= 8; bytes -= 8, at += 8) {
        uint64_t word = tb_random();
        memcpy(at, &word, 8);
    }
    if (bytes > 0) {
        uint64_t word = tb_random();
        memcpy(at, &word, bytes);
    }
}
