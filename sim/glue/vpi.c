// For Icarus: the calls that Verilator imports through DPI, as VPI system tasks and functions.
#include "tb_check.h"
#include "tb_run.h"
#include "tb_signals.h"

#include <string.h>
#include <vpi_user.h>

// A vector of the generated top, and its two planes in C.
struct vector {
    vpiHandle handle;
    size_t words;
    uint32_t *value, *unknown;
    s_vpi_vecval *planes;
};

static vpiHandle argument(unsigned index) {
    vpiHandle arguments = vpi_iterate(vpiArgument, vpi_handle(vpiSysTfCall, NULL));
    vpiHandle handle = vpi_scan(arguments);
    for (; index > 0; index--) {
        handle = vpi_scan(arguments);
    }
    vpi_free_object(arguments);
    return handle;
}

static void bind_once(struct vector *vector, unsigned index) {
    if (vector->handle == NULL) {
        vector->handle = argument(index);
        vector->words = (size_t)vpi_get(vpiSize, vector->handle) / 32;
        vector->value = tb_resize(NULL, vector->words * sizeof(uint32_t));
        memset(vector->value, 0, vector->words * sizeof(uint32_t));
        vector->unknown = tb_resize(NULL, vector->words * sizeof(uint32_t));
        vector->planes = tb_resize(NULL, vector->words * sizeof(s_vpi_vecval));
    }
}

static void get(struct vector *vector) {
    s_vpi_value got = {.format = vpiVectorVal};
    vpi_get_value(vector->handle, &got);
    for (size_t i = 0; i < vector->words; i++) {
        vector->value[i] = (uint32_t)got.value.vector[i].aval;
        vector->unknown[i] = (uint32_t)got.value.vector[i].bval;
    }
}

static void put(const struct vector *vector) {
    for (size_t i = 0; i < vector->words; i++) {
        vector->planes[i] = (s_vpi_vecval){.aval = (PLI_INT32)vector->value[i]};
    }
    s_vpi_value value = {.format = vpiVectorVal, .value.vector = vector->planes};
    vpi_put_value(vector->handle, &value, NULL, vpiNoDelay);
}

static void open_run(void) {
    s_vpi_value options = {.format = vpiIntVal};
    s_vpi_value parameters = {.format = vpiStringVal};
    vpi_get_value(argument(1), &options);
    vpi_get_value(argument(0), &parameters);
    tb_sim_open(parameters.value.str, options.value.integer);
}

static void exchange(void) {
    static struct vector outputs;
    static struct vector inputs;
    bind_once(&outputs, 0);
    bind_once(&inputs, 1);
    get(&outputs);
    tb_signals.unknown = outputs.unknown;
    s_vpi_value over = {.format = vpiIntVal};
    if (tb_passive()) {
        get(&inputs);
        over.value.integer = tb_sim_watch(outputs.value, inputs.value);
    } else {
        over.value.integer = tb_sim_cycle(outputs.value, inputs.value);
        put(&inputs);
    }
    vpi_put_value(vpi_handle(vpiSysTfCall, NULL), &over, NULL, vpiNoDelay);
}

static void show_expected(void) {
    static struct vector expected;
    bind_once(&expected, 0);
    tb_sim_expected(expected.value);
    put(&expected);
}

struct call {
    const char *name;
    PLI_INT32 type;
    void (*run)(void);
};

static PLI_INT32 dispatch(PLI_BYTE8 *call) {
    ((struct call *)call)->run();
    return 0;
}

static void register_calls(void) {
    static struct call calls[] = {
        {"$tb_sim_open", vpiSysTask, open_run},
        {"$tb_sim_cycle", vpiSysFunc, exchange},
        {"$tb_sim_watch", vpiSysFunc, exchange},
        {"$tb_sim_expected", vpiSysTask, show_expected},
    };
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++) {
        s_vpi_systf_data data = {.type = calls[i].type,
                                 .sysfunctype = vpiIntFunc,
                                 .tfname = calls[i].name,
                                 .calltf = dispatch,
                                 .user_data = (PLI_BYTE8 *)&calls[i]};
        vpi_register_systf(&data);
    }
}

__attribute__((visibility("default"))) void (*vlog_startup_routines[])(void) = {register_calls,
                                                                                NULL};
