// The file that `sonde record` writes. It grows only by whole pieces, so that it is a capture
// however the command ends. It replaces an earlier file only once it has its first piece.
#ifndef SONDE_RECORDING_H
#define SONDE_RECORDING_H

#include "output.h"
#include "session.h"

struct recording {
    const char *path;
    struct output *out;
    struct bytes held; // what follows the bytes that are written
    uint64_t written;
    double began, ended;
};

void recording_open(struct recording *recording, const struct job *job);
// Writes so many of the held bytes.
void recording_write(struct recording *recording, size_t bytes);
// Whether it can be read back.
bool recording_is_file(const struct recording *recording);
// The progress line, with a remark that may be empty.
void recording_show(const struct recording *recording, const char *doing, const char *remark);
// Closes the file and tells what it holds.
enum exit_code recording_finish(struct recording *recording);

// fetch.c. Writes the capture that the region holds.
struct remote;
void fetch_region(struct remote *remote, struct recording *recording);
void fetch_from_firmware(struct session *session, struct recording *recording);

#endif
