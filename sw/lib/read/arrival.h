// From a file as it arrives to the bytes of one capture. A step that changes the bytes replaces the
// storage. On failure each says why, and leaves a storage that the caller still has to close.
#ifndef SONDE_ARRIVAL_H
#define SONDE_ARRIVAL_H

#include "scratch.h"

// Where one capture lies. Without any, that is the whole storage.
struct place {
    uint64_t offset, end;
    uint64_t header;   // the offset of its first whole header, or `offset`
    unsigned captures; // in the storage
};

// signature.c. These return 0 or an errno value. `number` counts from 1.
int sondelib_find_capture(struct storage *storage, unsigned number, struct place *place);
// Reorders the bytes of each word, if a header shows that they were swapped.
bool sondelib_unswap(struct storage **storage, struct sonde_decode_error *error);

// listing.c. Leaves the storage as it is unless it holds a listing.
bool sondelib_unlist(struct storage **storage, struct sonde_decode_error *error);

// open.c. Takes the steps above until a capture shows.
bool sondelib_unwrap(struct storage **storage, unsigned number, struct place *place,
                     struct sonde_decode_error *error);
// Puts what the scratch holds in the place of the storage, and closes the scratch.
bool sondelib_replace_storage(struct storage **storage, struct scratch *scratch,
                              struct sonde_decode_error *error);
// Keeps a stream in a scratch file. `pull` gives a count of bytes, 0 at the end, or -1 and an
// error.
typedef long stream_pull(void *context, void *to, size_t bytes, struct sonde_decode_error *error);
struct storage *sondelib_spool(stream_pull *pull, void *context, struct sonde_decode_error *error);
struct storage *sondelib_storage_of_fd(int fd, struct sonde_decode_error *error);
// Owns the storage, which may be NULL after a failure.
struct sonde_capture *sondelib_open_storage(struct storage *storage, unsigned number,
                                            const struct sonde_capture_progress *progress,
                                            struct sonde_decode_error *error);
bool sondelib_is_gzip(struct storage *storage);

#endif
