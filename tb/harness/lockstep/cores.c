// Coroutines. Each is resumed only when what it waits for has happened, since a switch costs as
// much as a simulated cycle.
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_settings.h"

#include <stdlib.h>
#include <ucontext.h>

enum { MAX_CORES = 16, STACK_BYTES = 4 << 20 };

struct tb_core {
    enum { FREE, LIVE, RETURNED } state;
    uint64_t wake_cycle;
    bool (*ready)(void *context);
    void *ready_context;
    void (*run)(void *context);
    void *context;
    void *stack;
};

static struct tb_core cores[MAX_CORES];
static ucontext_t registers[MAX_CORES], scheduler;
static struct tb_core *current;
static unsigned cores_used;
static bool look_again; // a core has started or returned in this cycle
static enum tb_cores_state verdict = TB_CORES_RUNNING;
static void (*first_core)(void);

static void leave(void) {
    CHECK_MSG(current != NULL, "only a core can wait, not a hook or an observer");
    swapcontext(&registers[current - cores], &scheduler);
}

static void enter(void) {
    current->run(current->context);
    current->state = RETURNED;
    look_again = true;
    leave();
}

static void prepare(ucontext_t *context, void *stack) {
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    context->uc_link = NULL;
    makecontext(context, enter, 0);
}

struct tb_core *tb_spawn(void (*run)(void *context), void *context) {
    unsigned index = 0;
    while (index < cores_used && cores[index].state != FREE) {
        index++;
    }
    CHECK_MSG(index < MAX_CORES, "more than %d cores", MAX_CORES);
    struct tb_core *core = &cores[index];
    if (index == cores_used) {
        cores_used++;
    }
    // On a used stack, AddressSanitizer would still guard the frames of a core that was ended.
    free(core->stack);
    *core = (struct tb_core){
        .state = LIVE, .run = run, .context = context, .stack = tb_resize(NULL, STACK_BYTES)};
    prepare(&registers[index], core->stack);
    look_again = true;
    return core;
}

static bool has_ended(void *core) {
    return ((struct tb_core *)core)->state != LIVE;
}

void tb_join(struct tb_core *core) {
    tb_wait_for(has_ended, core);
    core->state = FREE;
}

void tb_end_other_cores(void) {
    CHECK_MSG(current == &cores[0], "only the first core may end the others");
    for (unsigned i = 1; i < cores_used; i++) {
        cores[i].state = FREE;
    }
}

void tb_wait(uint64_t cycles) {
    if (cycles > 0) {
        if (current != NULL) {
            current->wake_cycle = tb_now() + cycles;
        }
        leave();
    }
}

void tb_wait_for(bool (*ready)(void *context), void *context) {
    if (!ready(context)) {
        if (current != NULL) {
            current->ready = ready;
            current->ready_context = context;
        }
        leave();
    }
}

static void run_first(void *unused) {
    (void)unused;
    first_core();
}

void tb_cores_start(void (*first)(void)) {
    first_core = first;
    tb_spawn(run_first, NULL);
}

static void resume(struct tb_core *core) {
    core->ready = NULL;
    current = core;
    swapcontext(&scheduler, &registers[core - cores]);
    current = NULL;
}

enum tb_cores_state tb_cores_run(void) {
    uint64_t now = tb_now();
    do {
        look_again = false;
        for (struct tb_core *core = cores; core < cores + cores_used; core++) {
            if (core->state == LIVE && core->wake_cycle <= now &&
                (core->ready == NULL || core->ready(core->ready_context))) {
                resume(core);
                if (verdict != TB_CORES_RUNNING) {
                    return verdict;
                }
            }
        }
    } while (look_again);
    return cores[0].state == LIVE ? TB_CORES_RUNNING : TB_CORES_RETURNED;
}

void tb_cores_escape(bool passed) {
    if (current != NULL) {
        verdict = passed ? TB_CORES_PASSED : TB_CORES_FAILED;
        leave();
    }
}
