// Asks the driver for what no command would, and prints `request: answer` for each.
#define _GNU_SOURCE
#include "bench.h"
#include "sonde_format.h"
#include "sonde_regs.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UIO "/sys/class/uio/uio0/"

enum { BLOCK = SONDE_BLOCK_BYTES, NOBODY = 65534 };

static int control;
static uint64_t region, region_bytes;

static long tell(const char *request, long result) {
    printf("%s: %s\n", request, result < 0 ? strerrorname_np(errno) : "done");
    return result;
}

static uint64_t number_in(const char *path) {
    char text[32] = "";
    int file = open(path, O_RDONLY);
    if (read(file, text, sizeof text - 1) <= 0)
        err(1, "%s", path);
    close(file);
    return strtoull(text, NULL, 0);
}

// ---------------------------------------------------------------- perf

static int open_event(struct perf_event_attr attr, pid_t task, int leader) {
    attr.size = sizeof attr;
    attr.type = (uint32_t)number_in("/sys/bus/event_source/devices/sonde/type");
    return (int)syscall(SYS_perf_event_open, &attr, task, task < 0 ? 0 : -1, leader, 0);
}

static int open_config(uint64_t config, int leader) {
    return open_event((struct perf_event_attr){.config = config}, -1, leader);
}

static uint64_t count_of(int event) {
    uint64_t count;
    if (read(event, &count, sizeof count) != sizeof count)
        err(1, "reading an event");
    return count;
}

static void ask_perf(void) {
    enum { MODE = 16, LINE = 20, VISITORS = 100 };
    tell("sampling", open_event((struct perf_event_attr){.sample_period = 1000}, -1, -1));
    tell("one task", open_event((struct perf_event_attr){0}, 0, -1));
    tell("user mode only", open_event((struct perf_event_attr){.exclude_kernel = 1}, -1, -1));
    tell("counter 64", open_config(64, -1));
    tell("line 4", open_config(4 << LINE, -1));
    tell("mode 6", open_config(6 << MODE, -1));
    tell("a reserved bit", open_config(1ULL << 40, -1));

    int cycles = open_config(0, -1);
    tell("two lines of a counter in a group", open_config(1 << LINE, cycles));
    close((int)tell("one line twice in a group", open_config(0, cycles)));

    uint32_t began = *bench_register(SONDE_TIME_LO);
    uint64_t before = count_of(cycles);
    for (int i = 0; i < VISITORS; i++)
        close(open_config(1, -1));
    uint64_t counted = count_of(cycles) - before;
    uint32_t passed = *bench_register(SONDE_TIME_LO) - began;
    printf("cycles missed for each visitor: %d\n", (int)(passed - counted) / VISITORS);
    close(cycles);
}

// ---------------------------------------------------------------- user space

static long set(uint32_t offset, uint32_t value) {
    return pwrite(control, &value, sizeof value, offset);
}

static void must_set(uint32_t offset, uint64_t value) {
    if (set(offset, (uint32_t)value) < 0)
        err(1, "writing 0x%x", offset);
}

static uint32_t get(uint32_t offset) {
    uint32_t value;
    if (pread(control, &value, sizeof value, offset) != sizeof value)
        err(1, "reading 0x%x", offset);
    return value;
}

static long start_ring(uint64_t base, uint64_t blocks) {
    must_set(SONDE_TRACE_BLOCKS, blocks);
    must_set(SONDE_TRACE_BASE_LO, base);
    must_set(SONDE_TRACE_BASE_HI, base >> 32);
    return set(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_START_MASK);
}

static long borrow_counters(void) {
    return write(open(UIO "device/counters_owner", O_WRONLY), "uio", 3);
}

static long map(int device, uint64_t bytes, off_t offset) {
    return mmap(NULL, bytes, PROT_READ, MAP_SHARED, device, offset) == MAP_FAILED ? -1 : 0;
}

static void ask_without_privilege(void) {
    if (chmod("/dev/uio0", 0666) || seteuid(NOBODY))
        err(1, "giving up root");
    tell("opening without privilege", open("/dev/uio0", O_RDWR));
    tell("registers without privilege", set(SONDE_RUN_ID, 1));
    if (seteuid(0))
        err(1, "becoming root");
}

static void ask_beside_perf(int device) {
    uint64_t end = region + region_bytes, blocks = region_bytes / BLOCK;
    int event = open_config(0, -1);
    tell("opening twice", open("/dev/uio0", O_RDWR));
    tell("mapping perf's page", map(device, region_bytes + BLOCK, 0));
    tell("mapping a second map", map(device, BLOCK, BLOCK));
    tell("locking the window", set(SONDE_WINDOW_CONTROL, SONDE_WINDOW_CONTROL_LOCK_MASK));
    tell("moving the window", set(SONDE_WINDOW_LAST_LO, 0));
    tell("changing the attributes", set(SONDE_TRACE_ATTRIBUTES, 0));
    tell("perf's FIFO", set(SONDE_FIFO + SONDE_FIFO_DOORBELL, 1));
    tell("perf's counter", set(SONDE_COUNTER + SONDE_COUNTER_CLEAR, 1));
    tell("an unmapped register", set(0x3000, 0));
    tell("half a register", pwrite(control, "ab", 2, SONDE_RUN_ID));
    tell("borrowing from perf", borrow_counters());

    tell("a ring in perf's page", start_ring(end, 1));
    tell("a ring a block too long", start_ring(region + BLOCK, blocks));
    tell("a ring that wraps the addresses", start_ring(region + BLOCK, UINT32_MAX));
    tell("a ring 4 GiB higher", start_ring(region + BLOCK + (1ULL << 32), 1));
    tell("a final report before the region", start_ring(region, 1));
    uint32_t writes = *bench_register(BENCH_WRITES);
    must_set(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_FLUSH_MASK);
    *bench_register(BENCH_WORK) = 2000;
    printf("bursts of a flush into that ring: %u\n", *bench_register(BENCH_WRITES) - writes);
    tell("the longest ring", start_ring(region + BLOCK, blocks - 1));
    tell("moving a running ring", set(SONDE_TRACE_BASE_LO, (uint32_t)end));
    close(event);
}

// Returns the completion code.
static uint32_t copy_to(volatile uint32_t *ring, uint64_t address) {
    uint32_t number = get(SONDE_FIFO + SONDE_FIFO_DONE);
    ring[SONDE_INJECTION_COMMAND_WORD] = SONDE_OPERATION_COPY;
    ring[SONDE_INJECTION_RANGE_WORD] = 1 << SONDE_INJECTION_RANGE_COUNT_LSB;
    ring[SONDE_INJECTION_ADDRESS_LO_WORD] = (uint32_t)address;
    ring[SONDE_INJECTION_ADDRESS_HI_WORD] = (uint32_t)(address >> 32);
    must_set(SONDE_FIFO + SONDE_FIFO_DOORBELL, number + 1);
    *bench_register(BENCH_WORK) = 2000;
    return get(SONDE_FIFO + SONDE_FIFO_CODE + SONDE_FIFO_CODE_STRIDE * number);
}

static void ask_with_counters(int device) {
    uint32_t *ring = mmap(NULL, BLOCK, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0);
    if (ring == MAP_FAILED || borrow_counters() < 0)
        err(1, "taking the region and the counters");
    tell("perf while the counters are lent", open_config(0, -1));
    tell("locking the window while lent", set(SONDE_WINDOW_CONTROL, 0));
    must_set(SONDE_FIFO + SONDE_FIFO_BASE_LO, region);
    must_set(SONDE_FIFO + SONDE_FIFO_BASE_HI, region >> 32);
    must_set(SONDE_FIFO + SONDE_FIFO_CONTROL, SONDE_FIFO_CONTROL_ENABLE_MASK);
    printf("code of a copy into the region: %u\n", copy_to(ring, region + BLOCK));
    printf("code of a copy into perf's page: %u\n", copy_to(ring, region + region_bytes));
    printf("code of a copy below the region: %u\n", copy_to(ring, region - BLOCK));
    close(device);
    tell("perf while the region is still mapped", open_config(0, -1));
    munmap(ring, BLOCK);
    tell("perf afterwards", open_config(0, -1));
}

int main(void) {
    ask_perf();
    region = number_in(UIO "maps/map0/addr");
    region_bytes = number_in(UIO "maps/map0/size");
    control = open(UIO "device/registers/control", O_RDWR);
    tell("registers without the device", set(SONDE_RUN_ID, 1));
    tell("borrowing without the device", borrow_counters());
    ask_without_privilege();
    int device = open("/dev/uio0", O_RDWR);
    ask_beside_perf(device);
    ask_with_counters(device);
}
