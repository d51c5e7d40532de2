// The part of Sonde's setup that all of core 1's programs share.
#ifndef SETUP_H
#define SETUP_H

#include "soc.h"
#include "sonde_notes.h"
#include "sonde_pc_sampling.h"

#define TRY(call) REQUIRE((call) == SONDE_OK)

// Core 1's own calls and samples are of no interest while it watches core 0.
enum {
    WATCHING_CORE0 =
        1 << SOURCE_CORE0 | 1 << SOURCE_CORE0_PROBE | 1 << SOURCE_CORE0_SAMPLER | 1 << SOURCE_CORE1
};

// Makes the shared memory the capture region, and starts the counters. It fills in where the
// layout lies; the caller says what it holds. The trace is ready to start, with a bit of `sources`
// for each one that is on.
void set_up_sonde(struct sonde *sonde, struct sonde_layout *layout, uint32_t sources);
// Puts the build id of a core's program in the capture, so that the host can tell a wrong ELF.
void note_program(struct sonde *sonde, uint32_t core, const void *build_id_section);
void set_up_sampler(struct sonde_pc_sampling *sampling, uint32_t core);

#endif
