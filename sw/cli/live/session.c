#define _POSIX_C_SOURCE 200809L
#include "session.h"
#include "filter.h"
#include "options.h"
#include "program.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct link_kind {
    link_open *open;
    enum option_id option;
    double timeout;
} link_kinds[] = {
    {openocd_open, OPTION_OPENOCD, 5},
    {litex_open, OPTION_LITEX, 5},
    {uio_open, OPTION_UIO, 5},
    // Someone may have to press reset first, and a slow line takes long to repeat its header.
    {serial_open, OPTION_SERIAL, 30},
};

static struct session the_session;

void bytes_append(struct bytes *bytes, const void *data, size_t size) {
    if (size > bytes->room - bytes->size || !bytes->data) {
        bytes->room = 2 * (bytes->size + size) + 1;
        bytes->data = checked(realloc(bytes->data, bytes->room));
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void bytes_remove(struct bytes *bytes, size_t first, size_t size) {
    bytes->size -= size;
    if (size)
        memmove(bytes->data + first, bytes->data + first + size, bytes->size - first);
}

static const struct link_kind *chosen_link(const struct job *job) {
    const struct link_kind *chosen = NULL;
    unsigned given = 0;
    for (size_t i = 0; i < sizeof link_kinds / sizeof *link_kinds; i++) {
        if (job->option[link_kinds[i].option]) {
            chosen = &link_kinds[i];
            given++;
        }
    }
    if (given != 1)
        fail(EXIT_USAGE, "give one link: --openocd PORT, --litex PORT, --uio DEVICE or --serial "
                         "DEVICE");
    return chosen;
}

static struct sonde_target *read_target(const struct job *job) {
    const char *path = job->option[OPTION_TARGET], *region = job->option[OPTION_REGION];
    path = path ? path : getenv("SONDE_TARGET");
    struct sonde_decode_error error;
    struct sonde_target *target =
        path && *path ? sonde_target_read(path, &error) : allocate(1, sizeof *target);
    if (!target)
        fail(EXIT_ERROR, "%s", error.message);
    if (!region)
        return target;
    uint64_t address = 0, bytes = 0;
    const char *end = scan_number(region, &address);
    end = end && *end == ',' ? scan_size(end + 1, &bytes) : NULL;
    if (!end || *end)
        fail(EXIT_USAGE, "--region: give ADDRESS,SIZE, such as 0x80000000,64K");
    if (!sonde_target_move_region(target, address, bytes, &error))
        fail(EXIT_USAGE, "--region: %s", error.message);
    return target;
}

// The text goes into the capture as it is.
static void read_names(struct session *session) {
    struct job *job = session->job;
    const char *path =
        job->option[OPTION_NAMES] ? job->option[OPTION_NAMES] : session->target->names;
    if (!path || job->names)
        return;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct bytes *text = &session->names_text;
    char block[4096];
    while (file && !feof(file) && !ferror(file) && text->size <= SONDE_NAMES_MAX_BYTES)
        bytes_append(text, block, fread(block, 1, sizeof block, file));
    if (!file || ferror(file))
        fail(EXIT_ERROR, "%s: %s", path, strerror(errno));
    if (file != stdin)
        fclose(file);
    struct sonde_decode_error error;
    if (!(job->names = sonde_names_parse(path, text->data, text->size, &error)))
        fail(EXIT_ERROR, "%s", error.message);
}

static void take_target(struct session *session) {
    session->header.rate_hz = session->target->clock_hz.value;
    read_names(session);
}

struct session *session_prepare(struct job *job) {
    struct session *session = &the_session;
    const struct link_kind *kind = chosen_link(job);
    session->job = job;
    session->link = (struct link){.place = job->option[kind->option],
                                  .timeout = seconds_option(job, OPTION_TIMEOUT, kind->timeout),
                                  .baud = number_option(job, OPTION_BAUD, 1, UINT32_MAX, 0)};
    session->name = label("--%s %s", option_name(kind->option), session->link.place);
    session->target = read_target(job);
    job->input = session->name.text;
    job->header = &session->header;
    take_target(session);
    return session;
}

void session_open_firmware(struct session *session) {
    const struct sonde_target *target = session->target;
    struct job *job = session->job;
    open_firmware(job);
    struct sonde_firmware_file files[SONDE_TARGET_MAX_CORES + 1];
    size_t count = 0;
    for (int core = 0; core < SONDE_TARGET_MAX_CORES; core++)
        if (target->elf_of_core[core])
            files[count++] = (struct sonde_firmware_file){target->elf_of_core[core], core};
    if (target->elf)
        files[count++] = (struct sonde_firmware_file){target->elf, SONDE_FIRMWARE_EVERY_CORE};
    struct sonde_decode_error error;
    if (!job->firmware && count && !(job->firmware = sonde_firmware_open(files, count, &error)))
        fail(EXIT_ERROR, "%s", error.message);
}

bool session_only_listens(const struct session *session) {
    return session->job->option[OPTION_SERIAL];
}

static void disconnect(void) {
    if (the_session.link.calls)
        the_session.link.calls->close(&the_session.link);
}

static void need_addresses(const struct session *session) {
    if (!session->target->registers.given)
        fail(EXIT_USAGE, "the address of Sonde's registers is not known; give a --target file "
                         "that has it");
    if (!session->target->region.given)
        fail(EXIT_USAGE, "no memory is set aside for Sonde; name it in the target file, or with "
                         "--region ADDRESS,SIZE");
}

void session_connect(struct session *session, bool wants_counters) {
    bool link_tells_addresses = session->job->option[OPTION_UIO];
    if (!session_only_listens(session) && !link_tells_addresses)
        need_addresses(session);
    session->link.wants_counters = wants_counters;
    atexit(disconnect);
    if (!chosen_link(session->job)->open(&session->link, session->target))
        session_fail(session, "%s", session->link.failure);
    if (link_tells_addresses)
        need_addresses(session);
    take_target(session);
    catch_interruptions();
}

void session_fail(struct session *session, const char *format, ...) {
    char cause[sizeof session->link.failure];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    warn("%s: %s", session->name.text, cause);
    if (session->exiting)
        _exit(EXIT_ERROR);
    exit(EXIT_ERROR);
}

void session_read(struct session *session, enum link_space space, uint64_t address, uint32_t *words,
                  size_t count) {
    if (!session->link.calls->read(&session->link, space, address, words, count))
        session_fail(session, "%s", session->link.failure);
}

void session_write(struct session *session, enum link_space space, uint64_t address,
                   const uint32_t *words, size_t count) {
    if (!session->link.calls->write(&session->link, space, address, words, count))
        session_fail(session, "%s", session->link.failure);
}
