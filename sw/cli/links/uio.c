// `--uio DEVICE`: Sonde in the Linux system that this command runs on (docs/linux.md).
//
// The device's parts are found by name. Sonde's kernel module maps only the region, and has a file
// for each page of registers. A generic UIO driver maps them all.
#define _POSIX_C_SOURCE 200809L
#include "cli.h"
#include "link.h"
#include "sonde_format.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

// On this link, the upper word of a register's address is the number of its part.
enum { PARTS = 1 + SONDE_TARGET_MAX_SAMPLERS + SONDE_TARGET_MAX_MONITORS, PART_SHIFT = 32 };

struct part {
    uint64_t address, bytes; // no bytes: the device has no such part
    volatile uint32_t *words;
    void *mapping; // or NULL, and then the part is a file
    size_t mapped_bytes;
    int file;
};

struct uio {
    int device;
    struct label folder;                  // in sysfs
    struct part region, registers[PARTS]; // the control port, and then the adapters
    unsigned adapters;
};

// ---------------------------------------------------------------- sysfs

static int open_attribute(const struct uio *uio, const char *name, int flags) {
    return open(label("%s/%s", uio->folder.text, name).text, flags | O_CLOEXEC);
}

// Its first line, or "" if there is no such attribute.
static struct label attribute(const struct uio *uio, const char *name) {
    struct label value = {""};
    int file = open_attribute(uio, name, O_RDONLY);
    if (file < 0)
        return value;
    if (read(file, value.text, sizeof value.text - 1) > 0)
        value.text[strcspn(value.text, "\n")] = '\0';
    close(file);
    return value;
}

static uint64_t map_number(const struct uio *uio, unsigned map, const char *name) {
    return strtoull(attribute(uio, label("maps/map%u/%s", map, name).text).text, NULL, 0);
}

static struct sonde_target_number given(uint64_t value) {
    return (struct sonde_target_number){true, value};
}

// ---------------------------------------------------------------- the parts

static bool map_part(struct link *link, struct part *part, unsigned map) {
    const struct uio *uio = link->state;
    uint64_t size = map_number(uio, map, "size"), offset = map_number(uio, map, "offset");
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, uio->device,
                         (off_t)map * sysconf(_SC_PAGESIZE));
    if (mapping == MAP_FAILED)
        return link_fail(link, "map %u: %s", map, strerror(errno));
    *part = (struct part){.address = map_number(uio, map, "addr") + offset,
                          .bytes = size - offset,
                          .words = (volatile uint32_t *)((char *)mapping + offset),
                          .mapping = mapping,
                          .mapped_bytes = size};
    return true;
}

static bool open_file(struct link *link, struct part *part, const char *name) {
    struct stat status;
    part->file = open_attribute(link->state, label("device/registers/%s", name).text, O_RDWR);
    if (part->file < 0 || fstat(part->file, &status) != 0)
        return link_fail(link, "registers/%s: %s", name, strerror(errno));
    part->bytes = (uint64_t)status.st_size;
    return true;
}

static void close_part(struct part *part) {
    if (part->mapping)
        munmap(part->mapping, part->mapped_bytes);
    else if (part->bytes)
        close(part->file);
}

static bool is_numbered(const char *name, const char *prefix, unsigned limit, unsigned *number) {
    size_t length = strlen(prefix);
    *number =
        strncmp(name, prefix, length) == 0 ? (unsigned)strtoul(name + length, NULL, 10) : limit;
    return *number < limit && strcmp(name, label("%s%u", prefix, *number).text) == 0;
}

// Tells the target of a part with this name. Returns NULL if it is nothing of Sonde's.
static struct part *add_part(struct uio *uio, struct sonde_target *target, const char *name) {
    struct sonde_target_number *address = NULL;
    unsigned number;
    if (strcmp(name, "region") == 0)
        return &uio->region;
    if (strcmp(name, "control") == 0) {
        target->registers = given(0);
        return &uio->registers[0];
    }
    if (is_numbered(name, "sampler", SONDE_TARGET_MAX_SAMPLERS, &number))
        address = &target->sampler[number];
    else if (is_numbered(name, "monitor", SONDE_CAPTURE_MAX_COUNTERS, &number))
        address = &target->monitor[number];
    if (!address || uio->adapters + 1 == PARTS)
        return NULL;
    *address = given((uint64_t)++uio->adapters << PART_SHIFT);
    return &uio->registers[uio->adapters];
}

// Only the device's own adapters can be reached, whatever a target file says.
static bool open_parts(struct link *link, struct sonde_target *target) {
    struct uio *uio = link->state;
    struct part *part;
    memset(target->sampler, 0, sizeof target->sampler);
    memset(target->monitor, 0, sizeof target->monitor);
    for (unsigned map = 0; map_number(uio, map, "size"); map++)
        if ((part = add_part(uio, target, attribute(uio, label("maps/map%u/name", map).text).text)))
            map_part(link, part, map);
    DIR *files = opendir(label("%s/device/registers", uio->folder.text).text);
    for (const struct dirent *file; files && (file = readdir(files));)
        if ((part = add_part(uio, target, file->d_name)))
            open_file(link, part, file->d_name);
    if (files)
        closedir(files);
    if (uio->registers[0].bytes < SONDE_TARGET_REGISTER_BYTES ||
        uio->region.bytes < SONDE_BLOCK_BYTES)
        link_fail(link,
                  "\"%s\" is not Sonde's device: it needs maps named \"control\", of 128 KiB, and "
                  "\"region\"",
                  attribute(uio, "name").text);
    return !link->failed;
}

// The user may name a part of the map, or say that Sonde sees it at another address.
static bool choose_region(struct link *link, struct sonde_target *target) {
    const struct part *map = &((struct uio *)link->state)->region;
    if (!target->region.given) {
        target->region = target->region_on_link = given(map->address);
        target->region_bytes = given(map->bytes / SONDE_BLOCK_BYTES * SONDE_BLOCK_BYTES);
    }
    uint64_t offset = target->region_on_link.value - map->address;
    if (offset > map->bytes || target->region_bytes.value > map->bytes - offset)
        return link_fail(link,
                         "the region that was given is not within the device's %" PRIu64
                         " bytes at 0x%" PRIx64 "; leave it out",
                         map->bytes, map->address);
    return true;
}

// ---------------------------------------------------------------- accesses

// Returns the part that holds these words, and makes `*address` an offset in it.
static const struct part *find_part(struct link *link, enum link_space space, uint64_t *address,
                                    size_t count) {
    const struct uio *uio = link->state;
    const struct part *part = &uio->region;
    uint64_t number = *address >> PART_SHIFT, offset = *address - part->address;
    if (space == LINK_REGISTERS) {
        part = number < PARTS ? &uio->registers[number] : NULL;
        offset = (uint32_t)*address;
    }
    if (!part || offset > part->bytes || count > (part->bytes - offset) / 4) {
        link_fail(link, "0x%" PRIx64 " is outside the device", *address);
        return NULL;
    }
    *address = offset;
    return part;
}

// Orders accesses to devices too, which C's own fences need not do.
static void barrier(void) {
#if defined(__riscv)
    __asm__ volatile("fence iorw, iorw" ::: "memory");
#elif defined(__aarch64__) || (defined(__ARM_ARCH) && __ARM_ARCH >= 7)
    __asm__ volatile("dsb sy" ::: "memory");
#else
    atomic_thread_fence(memory_order_seq_cst);
#endif
}

// Word by word, since a map may be device memory, which takes nothing else.
static bool read_words(struct link *link, enum link_space space, uint64_t address, uint32_t *words,
                       size_t count) {
    const struct part *part = find_part(link, space, &address, count);
    for (size_t i = 0; part && i < count; i++, address += 4) {
        if (part->words)
            words[i] = part->words[address / 4];
        else if (pread(part->file, &words[i], 4, (off_t)address) != 4)
            return link_fail(link, "reading register 0x%" PRIx64 ": %s", address, strerror(errno));
    }
    barrier();
    return part;
}

static bool write_words(struct link *link, enum link_space space, uint64_t address,
                        const uint32_t *words, size_t count) {
    const struct part *part = find_part(link, space, &address, count);
    for (size_t i = 0; part && i < count; i++, address += 4) {
        if (part->words)
            part->words[address / 4] = words[i];
        else if (pwrite(part->file, &words[i], 4, (off_t)address) != 4)
            return link_fail(link, "writing register 0x%" PRIx64 ": %s", address, strerror(errno));
    }
    barrier();
    return part;
}

// The kernel masks the interrupt each time that it comes.
static bool unmask(const struct uio *uio) {
    const int32_t on = 1;
    return write(uio->device, &on, sizeof on) == sizeof on;
}

static bool wait_for_interrupt(struct link *link, double seconds) {
    const struct uio *uio = link->state;
    struct pollfd device = {.fd = uio->device, .events = POLLIN};
    int32_t interrupts;
    if (!unmask(uio) || (poll(&device, 1, (int)(1000 * seconds) + 1) > 0 &&
                         read(uio->device, &interrupts, sizeof interrupts) < 0 && errno != EINTR))
        return link_fail(link, "waiting for the interrupt: %s", strerror(errno));
    return true;
}

// ---------------------------------------------------------------- opening and closing

static void close_uio(struct link *link) {
    struct uio *uio = link->state;
    close_part(&uio->region);
    for (unsigned i = 0; i < PARTS; i++)
        close_part(&uio->registers[i]);
    close(uio->device);
    free(uio);
}

// They go back to perf when the device is closed.
static bool borrow_counters(const struct uio *uio) {
    int owner = open_attribute(uio, "device/counters_owner", O_WRONLY);
    bool is_lent = owner >= 0 && write(owner, "uio", 3) == 3;
    if (!is_lent)
        warn("note: the counters stay with the kernel: %s",
             errno == EBUSY        ? "perf is using them"
             : errno == EOPNOTSUPP ? "Sonde's window is fixed or locked"
                                   : strerror(errno));
    if (owner >= 0)
        close(owner);
    return is_lent;
}

static void ask_module(struct link *link, struct sonde_target *target) {
    const struct uio *uio = link->state;
    link->exclusive = true;
    link->kept = LINK_KEEPS_WINDOW;
    if (!link->wants_counters || !borrow_counters(uio))
        link->kept |= LINK_KEEPS_COUNTERS;
    uint64_t hz = strtoull(attribute(uio, "device/timebase_hz").text, NULL, 10);
    if (hz && !target->clock_hz.given)
        target->clock_hz = given(hz);
}

static const char *why_not_opened(int cause) {
    return cause == EBUSY || cause == EWOULDBLOCK ? "another program has it open"
           : cause == EPERM                       ? "it needs root, or CAP_SYS_RAWIO"
                                                  : strerror(cause);
}

bool uio_open(struct link *link, struct sonde_target *target) {
    static const struct link_calls polled = {
        .read = read_words, .write = write_words, .close = close_uio};
    static const struct link_calls woken = {
        .read = read_words, .write = write_words, .wait = wait_for_interrupt, .close = close_uio};
    struct stat status;
    if (stat(link->place, &status) != 0)
        return link_fail(link, "%s", strerror(errno));
    struct uio found = {
        .folder = label("/sys/dev/char/%u:%u", major(status.st_rdev), minor(status.st_rdev))};
    if (!S_ISCHR(status.st_mode) || !map_number(&found, 0, "size"))
        return link_fail(link, "this is no UIO device with a map, such as /dev/uio0");
    found.device = open(link->place, O_RDWR | O_CLOEXEC);
    if (found.device < 0)
        return link_fail(link, "%s", why_not_opened(errno));

    struct uio *uio = link->state = allocate(1, sizeof *uio);
    *uio = found;
    link->calls = &polled;
    // A generic driver lets any number of programs in.
    if (flock(uio->device, LOCK_EX | LOCK_NB) != 0)
        return link_fail(link, "%s", why_not_opened(errno));
    if (!open_parts(link, target) || !choose_region(link, target))
        return false;
    if (!uio->registers[0].mapping)
        ask_module(link, target);
    if (unmask(uio))
        link->calls = &woken;
    return true;
}
