// The list of scenarios, and what the running one may ask about its run.
#include "tb_check.h"
#include "tb_scenario.h"
#include "tb_signals.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { ICARUS_DIVISOR = 20 };

static struct tb_scenario *scenarios;
static uint64_t last_cycle, last_cycle_asked;
static bool checking, comparing;

void tb_register(struct tb_scenario *scenario) {
    struct tb_scenario **link = &scenarios;
    for (; *link != NULL; link = &(*link)->next) {
        CHECK_MSG(strcmp((*link)->name, scenario->name) != 0, "two scenarios are named %s",
                  scenario->name);
    }
    *link = scenario;
}

const struct tb_scenario *tb_scenarios(void) {
    return scenarios;
}

const char *tb_obstacle(const struct tb_scenario *scenario) {
    if ((scenario->needs & TB_COUNTERS) && tb_params()->counters == 0) {
        return "it needs counters";
    }
    if ((scenario->needs & TB_TRACE) && tb_params()->trace_sources == 0) {
        return "it needs the trace";
    }
    if ((scenario->needs & TB_FORMAT_1) && tb_params()->no_format_1 != 0) {
        return "it needs format 1";
    }
    if ((scenario->needs & TB_RECORDER) && tb_params()->no_recorder != 0) {
        return "it needs the recorder";
    }
    if ((scenario->needs & TB_FULL_COUNTERS) && tb_params()->plain_counters != 0) {
        return "it needs more than plain counters";
    }
    if ((scenario->needs & TB_SET_WINDOW) && tb_params()->fixed_window_pages != 0) {
        return "it needs a window that software sets";
    }
    if ((scenario->needs & TB_SKIPS) && !tb_can_skip()) {
        return "it needs to reach registers, which a netlist hides";
    }
    if (scenario->applies != NULL && !scenario->applies(tb_params())) {
        return "it needs other parameters";
    }
    return NULL;
}

uint64_t tb_number_option(const char *name, uint64_t otherwise) {
    const char *text = tb_option(name);
    if (text == NULL) {
        return otherwise;
    }
    errno = 0;
    uint64_t value = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] != '\0' || errno != 0) {
        tb_fail("%s=%s is not a decimal number below 2^64", name, text);
    }
    return value;
}

uint64_t tb_scaled(uint64_t usual) {
    uint64_t amount = usual * tb_number_option("LENGTH", 100) / 100;
    amount /= tb_built_with(TB_BUILD_ICARUS) ? ICARUS_DIVISOR : 1;
    return amount > 0 ? amount : 1;
}

void tb_watchdog(uint64_t cycles) {
    last_cycle = tb_now() + cycles;
}

bool tb_watchdog_expired(void) {
    return tb_now() > last_cycle || tb_now() > last_cycle_asked;
}

void tb_choose_checks(void) {
    checking = tb_number_option("CHECKS", 1) != 0;
    comparing = checking && tb_number_option("MODEL", 1) != 0 && !tb_built_with(TB_BUILD_MODEL);
    tb_signals.without_model = !comparing;
    last_cycle_asked = tb_number_option("MAX_CYCLES", UINT64_MAX);
}

bool tb_checking(void) {
    return checking;
}

bool tb_comparing(void) {
    return comparing;
}
