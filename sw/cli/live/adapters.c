#include "adapters.h"
#include "filter.h"
#include "sonde_pc_sampler_regs.h"

#include <inttypes.h>
#include <string.h>

static void open_sampler(struct adapters *adapters, uint64_t address) {
    struct page *page = &adapters->sampler[adapters->samplers].page;
    struct sonde_pc_sampling *driver = &adapters->sampler[adapters->samplers++].driver;
    remote_open_adapter(adapters->remote, page, address);
    if (sonde_pc_sampling_init(driver, &page->platform) != SONDE_OK)
        session_fail(adapters->remote->session,
                     "0x%" PRIx64 ": no PC sampler of a known version; nothing was written",
                     address);
    adapters->last_event = (uint32_t)min_of(adapters->last_event, driver->last_event);
    adapters->longest_period = (uint32_t)min_of(adapters->longest_period, driver->longest_period);
}

void adapters_open(struct adapters *adapters, struct remote *remote) {
    const struct sonde_target *target = remote->session->target;
    *adapters =
        (struct adapters){.remote = remote, .last_event = UINT32_MAX, .longest_period = UINT32_MAX};
    for (unsigned i = 0; i < SONDE_TARGET_MAX_ADAPTERS; i++)
        if (target->sampler[i].given)
            open_sampler(adapters, target->sampler[i].value);
}

bool samplers_are_on(struct adapters *adapters) {
    for (unsigned i = 0; i < adapters->samplers; i++)
        if (page_read(&adapters->sampler[i].page, SONDE_PC_SAMPLER_CONTROL) &
            SONDE_PC_SAMPLER_CONTROL_ENABLE_MASK)
            return true;
    return false;
}

static struct label event_label(const struct job *job, uint32_t event) {
    for (uint8_t c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++)
        if (sonde_names_has_family(job->names, c, SONDE_NAMES_SAMPLES) &&
            sonde_names_sampled(job->names, c, event))
            return label("%s", sonde_names_sampled(job->names, c, event));
    return event == SONDE_PC_SAMPLING_CYCLES ? label("cycles") : label("event %" PRIu32, event);
}

uint32_t sampled_event(const struct adapters *adapters) {
    const struct job *job = adapters->remote->session->job;
    const char *wanted = job->option[OPTION_BY];
    if (!adapters->samplers && (wanted || job->option[OPTION_PERIOD]))
        fail(EXIT_USAGE, "--by and --period need a PC sampler, and the target file names none");
    if (!wanted)
        return SONDE_PC_SAMPLING_CYCLES;
    struct label known = {""};
    for (uint32_t event = 0; event <= adapters->last_event; event++) {
        struct label name = event_label(job, event);
        if (strcmp(wanted, name.text) == 0 || strcmp(wanted, grouped(event).text) == 0)
            return event;
        known = label("%s%s\"%s\"", known.text, event ? ", " : "", name.text);
    }
    fail(EXIT_USAGE, "--by: the sampler has no event \"%s\", only %s", wanted, known.text);
}

void samplers_start(const struct adapters *adapters, uint32_t event, uint32_t period) {
    for (unsigned i = 0; i < adapters->samplers; i++)
        remote_must(adapters->remote,
                    sonde_pc_sampling_start(&adapters->sampler[i].driver, event, period),
                    "starting a PC sampler");
}

void samplers_stop(const struct adapters *adapters) {
    for (unsigned i = 0; i < adapters->samplers; i++)
        sonde_pc_sampling_stop(&adapters->sampler[i].driver);
}
