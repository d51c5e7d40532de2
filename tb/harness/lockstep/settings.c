#include "tb_settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char parameters[1024];
static struct sonde_model_params params;
static unsigned build_options;
static uint64_t now;

bool tb_set_build(const char *text, unsigned options) {
    int length = snprintf(parameters, sizeof parameters, " %s", text);
    build_options = options;
#define READ_PARAM(name, field) params.field = tb_parameter(#name);
    SONDE_FOR_EACH_RTL_PARAM(READ_PARAM)
    return (size_t)length < sizeof parameters;
}

const char *tb_option(const char *name) {
    char variable[64];
    snprintf(variable, sizeof variable, "SONDE_%s", name);
    const char *value = getenv(variable);
    return value != NULL && *value != '\0' ? value : NULL;
}

unsigned tb_parameter(const char *name) {
    char key[80];
    snprintf(key, sizeof key, " %s=", name);
    const char *at = strstr(parameters, key);
    return at == NULL ? 0 : (unsigned)strtoul(at + strlen(key), NULL, 10);
}

const struct sonde_model_params *tb_params(void) {
    return &params;
}

bool tb_built_with(unsigned option) {
    return (build_options & option) != 0;
}

bool tb_passive(void) {
    return tb_built_with(TB_BUILD_PASSIVE);
}

bool tb_can_skip(void) {
    return !tb_passive() && (!tb_built_with(TB_BUILD_NETLIST) || tb_built_with(TB_BUILD_CUT));
}

uint64_t tb_now(void) {
    return now;
}

void tb_next_cycle(void) {
    now++;
}
