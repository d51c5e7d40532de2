// `sonde size`
#include "filter.h"
#include "output.h"
#include "replay.h"
#include "sonde_model.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_VALUES = 32, MAX_LATENCY = 100000 };
#define MAX_CYCLES (UINT64_C(1) << 55) // half the range of the timebase

// The build defines these from rtl/configs.mk, as {"name", "PARAMETER=value,..."}.
static const struct { const char *name, *settings; } configs[] = {SONDE_CONFIGS};

static unsigned whole_number(const char *option, const char *text, unsigned most) {
    uint64_t value;
    const char *end = scan_number(text, &value);
    if (!end || *end || value > most)
        fail(EXIT_USAGE, "--%s: \"%s\" is no whole number from 0 to %u", option, text, most);
    return (unsigned)value;
}

static unsigned *find_parameter(struct sonde_model_params *params, const char *name) {
#define MATCH(rtl_name, field)                                                                     \
    if (strcmp(name, #rtl_name) == 0)                                                              \
        return &params->field;
    SONDE_FOR_EACH_RTL_PARAM(MATCH)
#undef MATCH
    return NULL;
}

static void set_parameters(struct sonde_model_params *params, const char *list) {
    for (struct label item; next_item(&list, &item);) {
        char *equals = strchr(item.text, '=');
        if (!equals)
            fail(EXIT_USAGE, "--param: \"%s\" is not NAME=VALUE", item.text);
        *equals = '\0';
        unsigned *field = find_parameter(params, item.text);
        if (!field)
            fail(EXIT_USAGE, "--param: there is no parameter %s", item.text);
        *field = whole_number("param", equals + 1, UINT32_MAX);
    }
}

static struct sonde_model_params base_parameters(const struct job *job) {
    const char *name = job->option[OPTION_CONFIG] ? job->option[OPTION_CONFIG] : "default";
    struct label known = {""};
    for (size_t i = 0; i < sizeof configs / sizeof *configs; i++) {
        known = label("%s%s%s", known.text, i ? ", " : "", configs[i].name);
        if (strcmp(name, configs[i].name) != 0)
            continue;
        struct sonde_model_params params = {0};
        set_parameters(&params, configs[i].settings);
        set_parameters(&params, job->option[OPTION_PARAM]);
        if (!params.trace_sources)
            fail(EXIT_USAGE, "with TRACE_SOURCES=0 there is no trace to size");
        return params;
    }
    fail(EXIT_USAGE, "--config: \"%s\" is not one of %s", name, known.text);
}

struct values {
    size_t count;
    unsigned value[MAX_VALUES];
};

static struct values read_values(const char *option, const char *list) {
    struct values values = {0};
    for (struct label item; next_item(&list, &item);) {
        if (values.count == MAX_VALUES)
            fail(EXIT_USAGE, "--%s takes at most %d values", option, MAX_VALUES);
        values.value[values.count++] = whole_number(option, item.text, MAX_LATENCY);
    }
    return values;
}

struct sweep {
    struct values buffers, bytes, latencies;
    size_t runs;
    struct replay base;
};

static struct replay sweep_run(const struct sweep *sweep, size_t run) {
    struct replay replay = sweep->base;
    size_t pool = run / sweep->latencies.count;
    replay.latency = sweep->latencies.value[run % sweep->latencies.count];
    replay.params.trace_buffer_bytes = sweep->bytes.value[pool % sweep->bytes.count];
    replay.params.trace_buffers = sweep->buffers.value[pool / sweep->bytes.count];
    replay.progress_share = 1 / (double)sweep->runs;
    replay.progress_from = (double)run * replay.progress_share;
    return replay;
}

static struct sweep plan_sweep(const struct job *job) {
    char *const *option = job->option;
    struct sweep sweep = {.base = {.params = base_parameters(job), .drop = option[OPTION_DROP]}};
    // A value that --param sets is not swept, unless its own option says so.
    struct sonde_model_params set = {0};
    set_parameters(&set, option[OPTION_PARAM]);
    sweep.buffers = set.trace_buffers ? (struct values){1, {set.trace_buffers}}
                                      : (struct values){4, {4, 8, 16, 32}};
    sweep.bytes = set.trace_buffer_bytes ? (struct values){1, {set.trace_buffer_bytes}}
                                         : (struct values){3, {128, 256, 512}};
    if (option[OPTION_BUFFERS])
        sweep.buffers = read_values("buffers", option[OPTION_BUFFERS]);
    if (option[OPTION_BUFFER_BYTES])
        sweep.bytes = read_values("buffer-bytes", option[OPTION_BUFFER_BYTES]);
    sweep.latencies =
        read_values("latency", option[OPTION_LATENCY] ? option[OPTION_LATENCY] : "0,64");
    sweep.runs = sweep.buffers.count * sweep.bytes.count * sweep.latencies.count;
    for (size_t run = 0; run < sweep.runs; run++) {
        struct sonde_model_params params = sweep_run(&sweep, run).params;
        const char *name = sonde_model_check_params(&params);
        const unsigned *value = name ? find_parameter(&params, name) : NULL;
        if (value)
            fail(EXIT_USAGE, "%s=%u is not supported", name, *value);
    }
    return sweep;
}

static void read_workload(struct sonde_workload *workload, const char *path,
                          const struct sonde_model_params *p) {
    const struct sonde_workload_limits limits = {p->trace_sources, p->trace_channels,
                                                 p->trace_classes, p->trace_payload_words};
    struct sonde_decode_error error;
    if (!sonde_workload_read(workload, path, &limits, &error))
        fail(EXIT_ERROR, "%s", error.message);
    if (!workload->count)
        fail(EXIT_ERROR, "%s: there is no event to replay", path);
    if (workload->events[workload->count - 1].time - workload->events[0].time > MAX_CYCLES)
        fail(EXIT_ERROR, "%s: the events span more than the limit of %s cycles", path,
             grouped(MAX_CYCLES).text);
}

static void put_result(struct output *out, const struct job *job, const struct replay *r,
                       bool first) {
    const struct {
        const char *key, *title;
        uint64_t value;
    } cells[] = {{"buffers", "buffers", r->params.trace_buffers},
                 {"buffer_bytes", "  bytes", r->params.trace_buffer_bytes},
                 {"latency", "latency", r->latency},
                 {"stall_cycles", "stall cycles", r->stall_cycles},
                 {"dropped", "  dropped", r->dropped},
                 {"packets", "  packets", r->packets},
                 {"evicted", "  evicted", r->evicted},
                 {"ring_bytes", " ring bytes", r->ring_bytes},
                 {"ram_bits", " RAM bits", ram_bits(&r->params)}};
    const size_t count = sizeof cells / sizeof *cells;
    bool csv = job->option[OPTION_CSV], json = job->option[OPTION_JSON];
    for (size_t i = 0; first && !json && i < count; i++)
        put_format(out, csv ? "%s," : "%s  ", csv ? cells[i].key : cells[i].title);
    put_text(out, json ? "{" : !first ? "" : csv ? "bytes_per_event\n" : "bytes/event\n");
    for (size_t i = 0; i < count; i++) {
        if (json)
            put_format(out, "\"%s\":", cells[i].key);
        if (csv || json)
            put_format(out, "%" PRIu64 ",", cells[i].value);
        else
            put_format(out, "%*s  ", (int)strlen(cells[i].title), grouped(cells[i].value).text);
    }
    put_format(out,
               json  ? "\"bytes_per_event\":%.2f}\n"
               : csv ? "%.2f\n"
                     : "%11.2f\n",
               (double)r->ring_bytes / (double)r->events);
}

void run_size(const struct job *job) {
    const char *path = job->operand;
    struct sweep sweep = plan_sweep(job);
    struct sonde_workload workload;
    read_workload(&workload, path, &sweep.base.params);
    sweep.base.workload = &workload;
    struct output *out = output_stdout();
    for (size_t run = 0; run < sweep.runs; run++) {
        struct replay replay = sweep_run(&sweep, run);
        progress_begin("simulating");
        run_replay(&replay);
        put_result(out, job, &replay, run == 0);
        output_flush(out);
    }
    output_close(out);
    sonde_workload_free(&workload);
}
