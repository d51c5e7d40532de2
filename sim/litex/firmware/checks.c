// Does things whose traces are known, for tests/test_systems.py. The simulator's +mode says which.
#include "board.h"

#include <generated/mem.h>
#include <irq.h>

enum mode { SIGNALS, TRIGGER, TRAPS, CRASH, FLOOD };

#define TRACED __attribute__((noipa))
// PicoRV32 reaches these from ROM with a short jump.
#define NEAR_START __attribute__((section(".near_start")))

enum { PROBE_UP = 1 << 8, PROBE_TRIGGER = 1U << 31 };

static volatile uint32_t sonde_interrupts;

static void start(struct sonde_litex_settings settings) {
    settings.build_id = build_id_section;
    TRY(sonde_litex_start(&sonde_run, &sonde_soc, &settings));
    testbench_measuring_write(1);
}

__attribute__((noreturn)) static void stop_and_finish(void) {
    testbench_measuring_write(0);
    TRY(sonde_litex_stop(&sonde_run));
    send_capture();
    finish(0);
}

TRACED static uint32_t leaf(uint32_t number) {
    return number + 1;
}

TRACED static void call_leaves(uint32_t count) {
    for (uint32_t i = 0; i < count;) {
        i = leaf(i);
    }
}

#ifdef __vexriscv__
TRACED static void system_call(void) {
    __asm__ volatile("ecall");
}

TRACED static void load_from(uintptr_t address) {
    __asm__ volatile("lw zero, 0(%0)" : : "r"(address));
}

static void traps(void) {
    start((struct sonde_litex_settings){.calls = true});
    start_timer(1009);
    for (uint32_t i = 0; i < 20; i++) {
        call_leaves(10);
        system_call();
    }
    stop_timer();
}

static void crash(void) {
    start((struct sonde_litex_settings){.calls = true, .recorder = true});
    system_call(); // which is no crash
    call_leaves(10);
    load_from(MAIN_RAM_BASE + 0x1001);
}

static void flood(void) {
    start((struct sonde_litex_settings){.calls = true});
    call_leaves(20000);
}

static bool handles_exception(void) {
    enum { MACHINE_ECALL = 11 };
    long cause = (long)csrr(mcause);
    if (cause == MACHINE_ECALL) {
        csrw(mepc, csrr(mepc) + 4);
    } else if (cause >= 0) {
        stop_and_finish();
    }
    return cause >= 0;
}
#endif

NEAR_START void isr(void) {
#ifdef __vexriscv__
    if (handles_exception()) {
        return;
    }
#endif
    if ((irq_pending() & 1U << SONDE_INTERRUPT) != 0) {
        uint32_t counter = 0;
        uint32_t flags = 0;
        sonde_interrupts += sonde_counter_take_alert(&sonde_run.sonde, &counter, &flags);
    }
    timer0_ev_pending_write(1);
}

static void signals(void) {
    // A run before this one must leave nothing behind.
    start((struct sonde_litex_settings){0});
    testbench_probe_write(7);
    start((struct sonde_litex_settings){.counter_records = 4, .counter_period = 1000});

    TRY(sonde_counter_set_threshold(&sonde_run.sonde, SONDE_SOC_COUNTER_PROBE_SUM, 10,
                                    SONDE_ALERT_IRQ));
    TRY(sonde_irq_enable(&sonde_run.sonde, SONDE_ON_COUNTER));
    irq_setmask(1U << SONDE_INTERRUPT);
    irq_setie(1);

    SONDE_SOC_BEGIN(SONDE_SOC_SPAN_PROBING);
    for (uint32_t i = 1; i <= 6; i++) {
        testbench_probe_write(i % 2 == 1 ? i | PROBE_UP : i);
        call_leaves(20);
    }
    SONDE_SOC_END(SONDE_SOC_SPAN_PROBING);
    SONDE_LOG("%u interrupt from Sonde", (unsigned)sonde_interrupts);

    uint32_t before = testbench_cycle_read();
    (void)sonde_soc.control.registers[(SONDE_SIZE / 4) - 1]; // which is unmapped
    ee_printf("Refused access   : %u\n", testbench_cycle_read() - before);
    struct sonde_litex other;
    struct sonde_litex_settings calls = {.calls = true};
    if (sonde_soc.call_sources == 0) {
        ee_printf("Calls: %s\n", sonde_error_text(sonde_litex_start(&other, &sonde_soc, &calls)));
    }
}

static void trigger(void) {
    start((struct sonde_litex_settings){.recorder = true});
    testbench_probe_write(1);
    testbench_probe_write(PROBE_TRIGGER);
    call_leaves(20);
    testbench_probe_write(2);
}

NEAR_START int main(void) {
    static void (*const checks[])(void) = {
        [SIGNALS] = signals, [TRIGGER] = trigger,
#ifdef __vexriscv__
        [TRAPS] = traps,     [CRASH] = crash,     [FLOOD] = flood,
#endif
    };
    checks[testbench_mode_read()]();
    stop_and_finish();
}
