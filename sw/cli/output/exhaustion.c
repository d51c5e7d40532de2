// Under `ulimit -v` the stack may fail to grow, and libdw uses some allocations without a check.
// Either ends in a signal, which this turns into the error that it is.
#define _DEFAULT_SOURCE // sigaltstack, MAP_ANONYMOUS
#include "output.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static struct sigaction on_segv, on_abort;

static bool memory_is_exhausted(void) {
    enum { PROBE_BYTES = 1 << 20 };
    return errno == ENOMEM || mmap(NULL, PROBE_BYTES, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
}

// Any other fault comes again after the return, and meets the handler from before.
static void explain_fault(int number, siginfo_t *info, void *context) {
    static const char message[] = "sonde: out of memory\n";
    (void)context;
    if (memory_is_exhausted()) {
        result_discard();
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        _exit(EXIT_ERROR);
    }
    sigaction(number, number == SIGSEGV ? &on_segv : &on_abort, NULL);
    if (info->si_code <= 0) // it was sent, and would not come again
        raise(number);
}

void catch_exhaustion(void) {
    static char stack[65536];
    struct sigaction action = {.sa_sigaction = explain_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV, &action, &on_segv);
    sigaction(SIGABRT, &action, &on_abort);
}
