// A bench without a simulator: it writes its Verilog top, lists its scenarios, its payloads or the
// registers that it skips, or runs a scenario on the model alone.
#include "tb_check.h"
#include "tb_run.h"
#include "tb_scenario.h"
#include "tb_signals.h"
#include "tb_top_writer.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: host top|list|all|skips|payloads|run 'NAME=VALUE ...' [icarus] [waves] "
    "[netlist] [passive] [cut] [tiny|small|default|large]";

static unsigned find_words(char **arguments, const char *const *words) {
    unsigned found = 0;
    for (; *arguments != NULL; arguments++) {
        for (unsigned bit = 0; words[bit] != NULL; bit++) {
            found |= strcmp(*arguments, words[bit]) == 0 ? 1U << bit : 0;
        }
    }
    return found;
}

// With no `build`, also those that run only by name.
static void list_scenarios(unsigned build) {
    for (const struct tb_scenario *s = tb_scenarios(); s != NULL; s = s->next) {
        unsigned builds = tb_built_with(TB_BUILD_ICARUS) ? s->icarus : s->verilator;
        if ((build == 0 || (builds & build) != 0) && tb_obstacle(s) == NULL) {
            puts(s->name);
        }
    }
}

static void list_skips(void) {
    for (const struct tb_signal *s = tb_signals.signal; s < tb_signals.signal + tb_signals.count;
         s++) {
        if (s->skip) {
            printf("%s.%s\n", s->instance, s->name);
        }
    }
}

// Each port that counts only while another is high, and that other.
static void list_payloads(void) {
    const struct tb_signal *end = tb_signals.signal + tb_signals.count;
    for (const struct tb_signal *s = tb_signals.signal; s < end; s++) {
        for (const struct tb_signal *valid = tb_signals.signal; valid < end; valid++) {
            if (s->valid == valid->field && s->group == NULL && valid->group == NULL) {
                printf("%s %s\n", s->name, valid->name);
            }
        }
    }
}

int main(int argc, char **argv) {
    // In the order of the bits of TB_BUILD_ICARUS and of TB_SMALL on.
    static const char *const options[] = {"icarus", "waves", "netlist", "passive", "cut", NULL};
    static const char *const named[] = {"small", "default", "large", "tiny", NULL};
    if (argc < 3) {
        tb_fail("%s", usage);
    }
    const char *command = argv[1];
    const char *parameters = argv[2];
    if (strcmp(command, "run") == 0) {
        tb_sim_open(parameters, TB_BUILD_MODEL);
        while (!tb_sim_cycle(NULL, NULL)) {
        }
        return EXIT_SUCCESS;
    }
    tb_configure(parameters, find_words(argv + 3, options));
    if (strcmp(command, "top") == 0) {
        tb_write_top(stdout, parameters);
    } else if (strcmp(command, "list") == 0) {
        unsigned build = find_words(argv + 3, named);
        build |= build == TB_TINY && !tb_built_with(TB_BUILD_ICARUS) ? TB_SMALL : 0;
        list_scenarios(build != 0 ? build : TB_CORNERS);
    } else if (strcmp(command, "all") == 0) {
        list_scenarios(0);
    } else if (strcmp(command, "skips") == 0) {
        list_skips();
    } else if (strcmp(command, "payloads") == 0) {
        list_payloads();
    } else {
        tb_fail("%s", usage);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
