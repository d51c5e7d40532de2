// Target files: where a running system has Sonde, its adapters and its region. See docs/live.md.
#ifndef SONDE_TARGET_H
#define SONDE_TARGET_H

#include "sonde_capture.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_TARGET_MAX_BYTES (16u << 20)
#define SONDE_TARGET_MAX_SAMPLERS 16
#define SONDE_TARGET_MAX_MONITORS 64
#define SONDE_TARGET_MAX_CORES 256
// What the control port, and each adapter, takes of the bus.
#define SONDE_TARGET_REGISTER_BYTES 0x20000u
#define SONDE_TARGET_ADAPTER_BYTES 0x100u

enum sonde_target_timed { SONDE_TARGET_READS = 1, SONDE_TARGET_WRITES = 2 };

struct sonde_target_number {
    bool given;
    uint64_t value;
};

struct sonde_target {
    // Addresses on the bus that a link reaches.
    struct sonde_target_number registers, region_on_link;
    struct sonde_target_number sampler[SONDE_TARGET_MAX_SAMPLERS]; // by core
    // Latency monitors, and a sum of enum sonde_target_timed for each, by their first counter.
    struct sonde_target_number monitor[SONDE_CAPTURE_MAX_COUNTERS],
        timed[SONDE_CAPTURE_MAX_COUNTERS];
    // As Sonde's memory port sees it. With a region, `region_on_link` is always given.
    struct sonde_target_number region, region_bytes;
    struct sonde_target_number clock_hz;
    // For litex_server: the width of its bus's addresses, and where a PCIe bridge's window begins.
    struct sonde_target_number address_bits, csr_base;
    // What each counter is to count: fields of COUNTER_CONFIG.
    struct sonde_target_number line[SONDE_CAPTURE_MAX_COUNTERS], mode[SONDE_CAPTURE_MAX_COUNTERS];
    // NULL, or paths that begin with the folder of the target file if they were relative.
    char *names, *elf, *elf_of_core[SONDE_TARGET_MAX_CORES];
};

// Both also take LiteX's csr.csv. On failure they return NULL and say "FILE:LINE: cause".
struct sonde_target *sonde_target_read(const char *path, struct sonde_decode_error *error);
struct sonde_target *sonde_target_parse(const char *path, const void *text, size_t bytes,
                                        struct sonde_decode_error *error);
// Gives `region` and `region_bytes` new values, and moves `region_on_link` along. False, with the
// cause, if the region cannot lie there.
bool sonde_target_move_region(struct sonde_target *target, uint64_t address, uint64_t bytes,
                              struct sonde_decode_error *error);
void sonde_target_free(struct sonde_target *target);

#ifdef __cplusplus
}
#endif
#endif
