#include "examples.h"

enum sonde_error example_trace(void (*work)(void)) {
    struct sonde_filter filter;
    sonde_filter_all(&example_sonde, &filter);
    filter.dropping = filter.sources; // or a full ring would stall them
    TRY(sonde_trace_set_filter(&example_sonde, &filter));
    TRY(sonde_trace_start(&example_sonde));

    work();

    TRY(sonde_trace_abort(&example_sonde)); // a stop that does not wait for room in the ring
    return sonde_trace_wait(&example_sonde);
}
