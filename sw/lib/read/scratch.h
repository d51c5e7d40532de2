// An unnamed file in $TMPDIR, for the bytes of a pipe, a gzip file or a listing.
#ifndef SONDE_SCRATCH_H
#define SONDE_SCRATCH_H

#include "storage.h"

struct scratch {
    int fd;
    int error;     // the first errno value met
    uint64_t size; // may be raised, to add zeros
    uint64_t written_until;
    uint64_t offset; // of `pending`
    size_t bytes;
    uint8_t pending[16384];
};

// A failure of these shows in `error`, and in sondelib_scratch_read.
void sondelib_scratch_open(struct scratch *scratch);
void sondelib_scratch_put(struct scratch *scratch, uint64_t offset, const void *bytes,
                          size_t count);
void sondelib_scratch_close(struct scratch *scratch);

// What it holds by now. The result outlives the scratch.
struct storage *sondelib_scratch_read(struct scratch *scratch, struct sonde_decode_error *error);

#endif
