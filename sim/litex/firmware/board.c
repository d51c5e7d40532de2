#include "board.h"

#include <irq.h>

struct sonde_litex sonde_run;

int putchar(int character) {
    testbench_console_write((uint32_t)character);
    return character;
}

// The compiler may call these two, and there is no C library.
void *memset(void *to, int value, size_t bytes) {
    for (volatile char *byte = to; bytes-- != 0; byte++) {
        *byte = (char)value;
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        ((volatile char *)to)[i] = ((const char *)from)[i];
    }
    return to;
}

void finish(uint32_t status) {
    testbench_finish_write(status);
    for (;;) {
    }
}

void require_ok(enum sonde_error error, const char *call) {
    if (error != SONDE_OK) {
        ee_printf("%s: %s\n", call, sonde_error_text(error));
        finish(1);
    }
}

void start_timer(uint32_t period) {
    timer0_load_write(period - 1);
    timer0_reload_write(period - 1);
    timer0_en_write(1);
    timer0_ev_pending_write(1);
    timer0_ev_enable_write(1);
    irq_setmask(irq_getmask() | 1U << TIMER0_INTERRUPT);
    irq_setie(1);
}

void stop_timer(void) {
    irq_setie(0);
    timer0_ev_enable_write(0);
    timer0_en_write(0);
}

// As an RTOS does, it counts down some software timers.
__attribute__((noinline)) void tick(void) {
    static volatile uint32_t timers[8];
    for (uint32_t i = 0; i < sizeof timers / sizeof *timers; i++) {
        timers[i] = timers[i] != 0 ? timers[i] - 1 : i;
    }
}

// The driver passes whole, aligned words.
static bool to_simulator(void *context, const void *data, size_t bytes) {
    (void)context;
    for (size_t i = 0; i < bytes / 4; i++) {
        testbench_capture_write(((const uint32_t *)data)[i]);
    }
    return true;
}

void send_capture(void) {
    TRY(sonde_litex_send(&sonde_run, to_simulator, NULL));
}
