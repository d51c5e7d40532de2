// Usage: device BUILD... -- QEMU ARGUMENT...
//
// Starts QEMU with the board as a PCI device, and serves it until QEMU ends. A BUILD is Sonde's
// parameters, as NAME=VALUE with spaces between. The first is there at the start.
//
// Accesses come from QEMU's x-pci-proxy-dev. Its interrupt needs KVM, so `irq` goes to the I/O APIC
// through a qtest connection instead. Both are socket pairs.
#define _POSIX_C_SOURCE 200809L
#include "device.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The proxy's protocol, in QEMU 7.2.
enum command { MEMORY_MAP, REPLY, CONFIG_WRITE, CONFIG_READ, BAR_WRITE, BAR_READ, IRQ_FDS, RESET };

struct message {
    int command;
    size_t bytes; // of the union
    union {
        uint64_t reply;
        struct {
            uint32_t offset, value;
            int bytes;
        } config;
        struct {
            uint64_t address, value;
            unsigned bytes;
        } bar;
        struct {
            uint64_t address[GUEST_RANGES], bytes[GUEST_RANGES], offset[GUEST_RANGES];
        } map;
    };
};

enum { HEAD_BYTES = offsetof(struct message, reply) };

// Words of the PCI configuration space.
enum { PCI_IDS, PCI_COMMAND, PCI_CLASS, PCI_BAR0 = 4, PCI_INTERRUPT = 15, PCI_WORDS = 64 };
enum { PCI_CLASS_COUNTERS = 0x11010000, PCI_PIN_A = 0x100 };

static uint32_t config[PCI_WORDS] = {[PCI_IDS] = BOARD_PCI_DEVICE << 16 | BOARD_PCI_VENDOR,
                                     [PCI_CLASS] = PCI_CLASS_COUNTERS,
                                     [PCI_INTERRUPT] = PCI_PIN_A};
static const uint32_t writable[PCI_WORDS] = {[PCI_COMMAND] = 0x407,
                                             [PCI_BAR0 + BOARD_BAR_SOC] = -BOARD_BAR_BYTES,
                                             [PCI_BAR0 + BOARD_BAR_BENCH] = -BOARD_BAR_BYTES,
                                             [PCI_INTERRUPT] = 0xFF};
static struct soc soc;

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("device: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

static uint32_t access_config(const struct message *message) {
    unsigned word = message->config.offset / 4 % PCI_WORDS, shift = message->config.offset % 4 * 8;
    uint32_t lanes = UINT32_MAX >> (32 - 8 * message->config.bytes) << shift;
    uint32_t changed = message->command == CONFIG_WRITE ? lanes & writable[word] : 0;
    config[word] = (config[word] & ~changed) | (message->config.value << shift & changed);
    return (config[word] & lanes) >> shift;
}

static uint32_t access_bar(const struct message *message) {
    for (unsigned bar = 0; bar < BOARD_BARS && message->bar.bytes == 4; bar++) {
        uint64_t offset = message->bar.address - config[PCI_BAR0 + bar];
        if (offset >= BOARD_BAR_BYTES)
            continue;
        if (message->command == BAR_READ)
            return soc_read(&soc, bar, (uint32_t)offset);
        soc_write(&soc, bar, (uint32_t)offset, (uint32_t)message->bar.value);
        return 0;
    }
    die("an access of %u bytes at 0x%llx", message->bar.bytes,
        (unsigned long long)message->bar.address);
}

static void map_memory(const struct message *message, const int *files, unsigned count) {
    for (unsigned i = 0; i < GUEST_RANGES; i++) {
        struct guest_range *range = &soc.memory.range[i];
        if (range->bytes)
            munmap(range->memory, range->bytes);
        *range = (struct guest_range){0};
        if (i >= count)
            continue;
        *range = (struct guest_range){message->map.address[i], message->map.bytes[i],
                                      mmap(NULL, message->map.bytes[i], PROT_READ | PROT_WRITE,
                                           MAP_SHARED, files[i], (off_t)message->map.offset[i])};
        if (range->memory == MAP_FAILED)
            die("the guest's memory: %s", strerror(errno));
    }
}

// The line has changed by the time that the guest's access ends.
static void follow_irq(int qtest) {
    static bool level;
    if (!soc.irq_pin || level == soc.out.irq)
        return;
    level = soc.out.irq;
    char answer[3];
    dprintf(qtest, "set_irq_in /machine/i440fx/ioapic unnamed-gpio-in %u %d\n", soc.irq_pin, level);
    if (recv(qtest, answer, sizeof answer, MSG_WAITALL) != sizeof answer ||
        memcmp(answer, "OK\n", sizeof answer) != 0)
        die("QEMU did not take the interrupt");
}

// Returns false when QEMU has gone.
static bool receive(int proxy, struct message *message, int *files, unsigned *count) {
    _Alignas(struct cmsghdr) char room[CMSG_SPACE(GUEST_RANGES * sizeof(int))];
    struct msghdr parts = {.msg_iov = &(struct iovec){message, HEAD_BYTES},
                           .msg_iovlen = 1,
                           .msg_control = room,
                           .msg_controllen = sizeof room};
    if (recvmsg(proxy, &parts, MSG_WAITALL) != HEAD_BYTES)
        return false;
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&parts);
    *count = rights ? (unsigned)((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int)) : 0;
    if (rights)
        memcpy(files, CMSG_DATA(rights), *count * sizeof(int));
    if (message->bytes > sizeof *message - HEAD_BYTES)
        die("this QEMU speaks another protocol");
    return !message->bytes ||
           recv(proxy, &message->reply, message->bytes, MSG_WAITALL) == (ssize_t)message->bytes;
}

static void serve(int proxy, int qtest) {
    struct message message = {0};
    int files[GUEST_RANGES];
    unsigned count;
    while (receive(proxy, &message, files, &count)) {
        struct message answer = {.command = REPLY, .bytes = sizeof answer.reply};
        if (message.command == MEMORY_MAP)
            map_memory(&message, files, count);
        else if (message.command == CONFIG_READ || message.command == CONFIG_WRITE)
            answer.reply = access_config(&message);
        else if (message.command == BAR_READ || message.command == BAR_WRITE)
            answer.reply = access_bar(&message);
        while (count)
            close(files[--count]);
        follow_irq(qtest);
        if (message.command != MEMORY_MAP && message.command != IRQ_FDS)
            send(proxy, &answer, HEAD_BYTES + answer.bytes, MSG_NOSIGNAL);
    }
}

static _Noreturn void become_qemu(char **command, size_t words, int proxy, int qtest) {
    char device[64], chardev[64];
    snprintf(device, sizeof device, "x-pci-proxy-dev,id=board,addr=4,fd=%d", proxy);
    snprintf(chardev, sizeof chardev, "socket,id=irq,fd=%d", qtest);
    char *more[] = {"-device", device,    "-chardev",
                    chardev,   "-object", "qtest,id=irq,chardev=irq,log=none",
                    NULL};
    char **all = calloc(words + sizeof more / sizeof *more, sizeof *all);
    if (all) {
        memcpy(all, command, words * sizeof *all);
        memcpy(all + words, more, sizeof more);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execvp(all[0], all);
    }
    die("%s: %s", command[0], strerror(errno));
}

int main(int argc, char **argv) {
    int end = 1, proxy[2], qtest[2], status;
    while (end < argc && strcmp(argv[end], "--") != 0)
        end++;
    if (end + 1 >= argc)
        die("usage: device BUILD... -- QEMU ARGUMENT...");
    soc.builds = argv + 1;
    soc.build_count = (unsigned)end - 1;
    soc_build(&soc, 0);

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, proxy) || socketpair(AF_UNIX, SOCK_STREAM, 0, qtest))
        die("socketpair: %s", strerror(errno));
    pid_t qemu = fork();
    if (qemu < 0)
        die("fork: %s", strerror(errno));
    if (qemu == 0)
        become_qemu(argv + end + 1, (size_t)(argc - end - 1), proxy[1], qtest[1]);
    close(proxy[1]);
    close(qtest[1]);
    serve(proxy[0], qtest[0]);
    return waitpid(qemu, &status, 0) == qemu && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
