#include "families.h"
#include "text.h"

enum sonde_names_family sondelib_family_named(const char *word) {
    static const char *const words[] = {[SONDE_NAMES_SPANS] = "spans",
                                        [SONDE_NAMES_CALLS] = "calls",
                                        [SONDE_NAMES_TASKS] = "tasks",
                                        [SONDE_NAMES_SAMPLES] = "samples",
                                        [SONDE_NAMES_LOG] = "log"};
    enum sonde_names_family family = SONDE_NAMES_LOG;
    while (family != SONDE_NAMES_PLAIN && !sondelib_same_word(word, words[family]))
        family--;
    return family;
}

struct sonde_names_event sondelib_family_event(uint8_t id) {
    static const struct {
        const char *name, *words[SONDE_CAPTURE_MAX_PAYLOAD];
    } known[] = {[SONDE_NAMES_CALL] = {"call", {"target", "from"}},
                 [SONDE_NAMES_RETURN] = {"return", {"target", "from"}},
                 [SONDE_NAMES_TRAP] = {"trap", {"address", "instruction"}},
                 [SONDE_NAMES_JUMP] = {"jump", {"target", "from"}},
                 [SONDE_NAMES_INTERRUPT] = {"interrupt", {"target", "from"}},
                 [SONDE_NAMES_EXCEPTION] = {"exception", {"target", "from"}},
                 [SONDE_NAMES_TRAP_RETURN] = {"trap return", {"target", "from"}},
                 [SONDE_NAMES_CAUSE] = {"cause", {"code"}},
                 [SONDE_NAMES_FAULT_ADDRESS] = {"fault address", {"low", "high"}},
                 [SONDE_NAMES_CALLS_MISSED] = {"calls missed", {NULL}},
                 [SONDE_NAMES_TASK_SWITCH] = {"task switch", {"task"}},
                 [SONDE_NAMES_TASK_END] = {"task end", {"task"}},
                 [SONDE_NAMES_INTERRUPT_BEGIN] = {"interrupt begin", {"number"}},
                 [SONDE_NAMES_INTERRUPT_END] = {"interrupt end", {"number"}},
                 [SONDE_NAMES_SAMPLER_SETTINGS] = {"sampler settings", {"settings"}},
                 [SONDE_NAMES_SAMPLES_MISSED] = {"samples missed", {"count"}},
                 [SONDE_NAMES_LOG_FIRST] = {"log", {NULL}},
                 [SONDE_NAMES_LOG_MORE] = {"log continued", {NULL}},
                 [SONDE_NAMES_SAMPLE] = {"sample", {"address"}}};
    unsigned row = id >= SONDE_NAMES_SAMPLE      ? SONDE_NAMES_SAMPLE
                   : id >= SONDE_NAMES_LOG_MORE  ? SONDE_NAMES_LOG_MORE
                   : id >= SONDE_NAMES_LOG_FIRST ? SONDE_NAMES_LOG_FIRST
                                                 : id;
    return (struct sonde_names_event){
        .name = known[row].name, .number = id, .words = known[row].name ? known[row].words : NULL};
}
