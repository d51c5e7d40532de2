// Core 1 alone: three tasks under a preemptive scheduler, with calls, samples, messages, spans and
// counters for each. The tasks never disable preemption, so ticks land inside their messages.
#define SONDE_LOG_CHANNEL 1
#include "scheduler.h"
#include "setup.h"

#define TRACED __attribute__((noinline))

enum { SWITCH_SLOTS = 256, ROUNDS = 12, READINGS = 60, PC_PERIOD = 101 };

static struct task fibonacci_task, primes_task, sensor_task;

// NOLINTNEXTLINE(misc-no-recursion): the profile is to show recursion
TRACED static unsigned fibonacci(unsigned n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

TRACED static void run_fibonacci(void) {
    unsigned value = 0;
    for (unsigned n = 1; n <= ROUNDS; n++) {
        sonde_span_begin(soc_stimulus, 1, CLASS_WORK, WORK_JOB);
        value = fibonacci(n);
        sonde_span_end(soc_stimulus, 1, CLASS_WORK, WORK_JOB);
        SONDE_LOG("fibonacci(%u) is %u", n, value);
    }
    REQUIRE(value == 144);
    task_exit();
}

TRACED static bool is_prime(unsigned n) {
    for (unsigned divisor = 2; divisor * divisor <= n; divisor++)
        if (n % divisor == 0)
            return false;
    return true;
}

TRACED static void run_primes(void) {
    unsigned primes = 0, n = 2;
    for (unsigned round = 1; round <= ROUNDS; round++) {
        sonde_span_begin(soc_stimulus, 1, CLASS_WORK, WORK_JOB);
        for (; n < 20 * round; n++)
            primes += is_prime(n);
        sonde_span_end(soc_stimulus, 1, CLASS_WORK, WORK_JOB);
        SONDE_LOG("%u primes below %u", primes, n);
    }
    REQUIRE(primes == 52);
    task_exit();
}

TRACED static void run_sensor(void) {
    for (int i = 0; i < READINGS; i++)
        SONDE_LOG("%s reading %d: %+d %+d %+d, stamp %#llx, gain %.2f", i % 2 ? "odd" : "even", i,
                  -i, 2 * i, -3 * i, 0x100000000ULL + (unsigned)i, 1.25);
    task_exit();
}

int main(void) {
    static struct sonde sonde;
    static struct sonde_fifo fifo;
    static struct sonde_pc_sampling sampling;
    static struct sonde_area switches = {
        .use = SONDE_FOR_COPIES, .slots = SWITCH_SLOTS, .counters = CORE_COUNTERS};
    static struct sonde_layout layout = {
        .fifo_slots = 4, .areas = &switches, .area_count = 1, .trace_blocks = 48};
    set_up_sonde(&sonde, &layout,
                 1 << SOURCE_CORE1 | 1 << SOURCE_CORE1_PROBE | 1 << SOURCE_CORE1_SAMPLER);
    set_up_sampler(&sampling, 1);
    TRY(sonde_fifo_open(&fifo, &sonde, 0));
    TRY(sonde_tasks_share_counters(&traced_tasks, &fifo, &switches, CORE_COUNTERS, 1));

    task_add(&sensor_task, run_sensor);
    task_add(&primes_task, run_primes);
    task_add(&fibonacci_task, run_fibonacci);

    TRY(sonde_trace_start(&sonde));
    TRY(sonde_pc_sampling_start(&sampling, SONDE_PC_SAMPLING_CYCLES, PC_PERIOD));
    tasks_run();
    TRY(sonde_pc_sampling_stop(&sampling));
    TRY(sonde_trace_stop(&sonde));
    TRY(sonde_trace_wait(&sonde));
    TRY(sonde_fifo_wait(&fifo));
    return 0;
}
