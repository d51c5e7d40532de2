#include "examples.h"

enum sonde_error example_stream(bool (*step)(void), sonde_sink sink, void *context) {
    static const struct sonde_sampling sampling = {.area = &example_areas[1], .period = 1000};
    struct sonde_filter filter;
    struct sonde_drain drain;
    sonde_filter_all(&example_sonde, &filter);
    TRY(sonde_trace_set_filter(&example_sonde, &filter));
    TRY(sonde_drain_begin(&drain, &example_sonde, sink, context));
    TRY(sonde_sample_start(&example_fifo, &sampling));
    TRY(sonde_trace_start(&example_sonde));

    while (step()) {
        TRY(sonde_drain_trace(&drain));
        TRY(sonde_drain_samples(&drain, &example_fifo));
    }

    TRY(sonde_sample_stop(&example_fifo));
    TRY(sonde_drain_samples(&drain, &example_fifo));
    TRY(sonde_trace_stop(&example_sonde));
    return sonde_drain_finish(&drain);
}
