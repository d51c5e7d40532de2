#include "run.h"
#include "sonde_format.h"
#include "sonde_notes.h"
#include "sonde_regs.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FIFO_SLOTS = 2, COPY_SLOTS = 2, MOST_SAMPLE_SLOTS = 1024, SHORTEST_PERIOD = 32 };
enum { NOTE_BYTES = 256 }; // covers both notes of a monitor, or the frame around the names

static struct run the_run;

struct run *run_open(struct session *session, bool records) {
    struct run *run = &the_run;
    session_connect(session, counters_are_wanted(session->job));
    remote_open(&run->remote, session);
    adapters_open(&run->adapters, &run->remote);
    choose_counters(session->job, run->remote.sonde.parameter[SONDE_PARAM_COUNTERS],
                    &run->counters);
    choose_monitors(&run->adapters, &run->counters,
                    records && !session->job->option[OPTION_COUNTERS]);
    return run;
}

// ---------------------------------------------------------------- before the first write

bool region_has_signature(struct remote *remote) {
    uint32_t words[2];
    region_read(remote, 0, words, 2);
    return words[0] == SONDE_HEADER_SIGNATURE_LO_VALUE &&
           words[1] == SONDE_HEADER_SIGNATURE_HI_VALUE;
}

// NULL if there is none. A run of the host leaves none when it ends.
static const char *sign_of_use(struct run *run) {
    struct page *registers = &run->remote.registers;
    const uint16_t *p = run->remote.sonde.parameter;
    if (p[SONDE_PARAM_TRACE_SOURCES] &&
        page_read(registers, SONDE_TRACE_STATUS) & SONDE_TRACE_STATUS_STATE_MASK)
        return "its trace is running";
    if (p[SONDE_PARAM_COUNTERS] && page_read(registers, SONDE_COUNTER_CONTROL))
        return "its counters are running";
    for (uint32_t i = 0; p[SONDE_PARAM_COUNTERS] && i < p[SONDE_PARAM_INJECTION_FIFOS]; i++)
        if (page_read(registers, SONDE_FIFO + i * SONDE_FIFO_STRIDE + SONDE_FIFO_CONTROL))
            return "a FIFO is open";
    if (adapters_are_on(&run->adapters))
        return "a PC sampler or a monitor is on";
    if (region_has_signature(&run->remote))
        return "its region holds a capture";
    return page_read(registers, SONDE_RUN_ID) ? "a run has been set up" : NULL;
}

static void measure_speeds(struct run *run) {
    enum { WORDS = 256 };
    const double least_seconds = 0.02;
    uint32_t words[WORDS];
    uint64_t first_cycle = sonde_time(&run->remote.sonde);
    double began = link_now();
    region_read(&run->remote, 0, words, WORDS);
    run->link_bytes_a_second = sizeof words / (link_now() - began + 1e-6);
    doze(began + least_seconds - link_now());
    uint64_t cycles = sonde_time(&run->remote.sonde) - first_cycle;
    run->cycles_a_second = (double)cycles / (link_now() - began);
}

void run_claim(struct run *run) {
    struct session *session = run->remote.session;
    bool may_take = session->link.exclusive || session->job->option[OPTION_TAKE_OVER];
    const char *sign = may_take ? NULL : sign_of_use(run);
    if (sign)
        session_fail(session,
                     "Sonde is in use by firmware or another command: %s. `sonde record --fetch` "
                     "reads that run's capture, and --take-over discards it",
                     sign);
    measure_speeds(run);
}

// ---------------------------------------------------------------- the beginning and the end

// Each counter takes seven accesses, so those past the run's are left alone unless `thorough`.
static void reset(struct run *run, bool thorough) {
    struct remote *remote = &run->remote;
    uint16_t *counters = &remote->sonde.parameter[SONDE_PARAM_COUNTERS], all = *counters;
    if (!thorough && all)
        *counters = (uint16_t)max_of(1, run->counters.first + run->counters.count);
    adapters_turn_off(&run->adapters);
    enum sonde_error error = remote->session->link.kept & LINK_KEEPS_WINDOW
                                 ? sonde_halt(&remote->sonde)
                                 : sonde_reset(&remote->sonde);
    *counters = all;
    remote_must(remote, error, "resetting Sonde");
}

void run_end(struct run *run) {
    if (!run->begun)
        return;
    run->begun = false;
    reset(run, false);
    if (!run->holds_capture)
        region_write(&run->remote, SONDE_HEADER_SIGNATURE_LO, &(uint32_t){0}, 1);
    // Only a read shows that the writes have arrived.
    page_read(&run->remote.registers, SONDE_ID);
}

static void end_on_exit(void) {
    struct session *session = the_run.remote.session;
    if (!the_run.begun)
        return;
    session->exiting = true;
    if (session->link.failed) {
        warn("note: Sonde is left running, and stalls nothing. The next run needs --take-over");
        return;
    }
    run_end(&the_run);
    if (the_run.holds_capture)
        warn("note: the capture is still in the region, for `sonde record --fetch`");
}

static uint64_t rounded_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

// The driver lays the region out. This leaves it enough room for all but the ring and the notes.
static uint64_t plan_areas(struct run *run, const struct run_plan *plan,
                           struct sonde_layout *layout) {
    enum { LINE = 128 };
    const uint16_t *p = run->remote.sonde.parameter;
    uint32_t counters = run->counters.count;
    uint64_t record = 32 + rounded_up(8 * (uint64_t)counters, 16);
    uint64_t slots = min_of(MOST_SAMPLE_SLOTS, max_of(2, layout->bytes / 8 / record));
    run->area[AREA_COPIES] =
        (struct sonde_area){.use = SONDE_FOR_COPIES, .slots = COPY_SLOTS, .counters = counters};
    run->area[AREA_SAMPLES] = (struct sonde_area){
        .use = SONDE_FOR_SAMPLES, .slots = (uint32_t)slots, .counters = counters};
    layout->areas = run->area;
    layout->area_count = counters ? 1 + plan->samples : 0;
    layout->fifo_slots = counters ? FIFO_SLOTS : 0;
    uint64_t bytes = rounded_up(2 * (uint64_t)LINE + 4 * (uint64_t)p[SONDE_PARAM_COUNTERS], LINE) +
                     LINE * (uint64_t)p[SONDE_PARAM_INJECTION_FIFOS] +
                     32 * (1 + (uint64_t)p[SONDE_PARAM_TRACE_SOURCES]);
    for (uint32_t i = 0; i < layout->area_count; i++)
        bytes += rounded_up(run->area[i].slots * record, LINE);
    return rounded_up(bytes, BLOCK_BYTES);
}

static uint32_t plan_ring(const struct run *run, const struct run_plan *plan, uint64_t room) {
    uint64_t fewest = plan->recorder ? 2 : 1;
    uint64_t notes = NOTE_BYTES * (1 + (uint64_t)run->adapters.monitors) +
                     (plan->notes ? run->remote.session->names_text.size : 0);
    uint64_t blocks = min_of(plan->ring_bytes, room > notes ? room - notes : 0) / BLOCK_BYTES;
    return plan->ring_bytes ? (uint32_t)min_of(max_of(blocks, fewest), INT32_MAX) : 0;
}

static void create_region(struct run *run, const struct run_plan *plan) {
    struct remote *remote = &run->remote;
    struct session *session = remote->session;
    struct sonde_layout layout = {.address = session->target->region.value,
                                  .bytes = session->target->region_bytes.value,
                                  .timebase_hz = session->target->clock_hz.value,
                                  .entropy = (uint32_t)(uint64_t)(1e6 * link_now()),
                                  .recorder = plan->recorder};
    uint64_t taken = plan_areas(run, plan, &layout);
    layout.trace_blocks = plan_ring(run, plan, layout.bytes > taken ? layout.bytes - taken : 0);

    // A window that cannot be changed will do if it holds the region.
    enum sonde_error error = session->link.kept & LINK_KEEPS_WINDOW
                                 ? SONDE_ERROR_LOCKED
                                 : sonde_window_set(&remote->sonde, layout.address, layout.bytes);
    if (error != SONDE_ERROR_LOCKED && error != SONDE_ERROR_ABSENT)
        remote_must(remote, error, "opening the window");
    error = sonde_region_create(&remote->sonde, &layout);
    if (error == SONDE_ERROR_BAD_ADDRESS)
        session_fail(session, "the region is outside Sonde's window, which is locked or fixed");
    remote_must(remote, error, "laying out the region");
    if (!region_has_signature(remote))
        session_fail(session, "the region at 0x%" PRIx64 " does not keep what is written to it",
                     session->target->region_on_link.value);
}

static void note_names(struct run *run) {
    const struct bytes *text = &run->remote.session->names_text;
    if (text->size && sonde_note_names(&run->remote.sonde, text->data, text->size) != SONDE_OK)
        warn("note: the capture cannot hold the names, so commands that read it need --names");
}

// A named counter in the records' range must count, or a capture would show it as 0.
static void set_counters_up(struct run *run) {
    struct session *session = run->remote.session;
    const struct counter_choice *choice = &run->counters;
    for (unsigned c = choice->first; c < choice->first + choice->count; c++) {
        struct sonde_target_number mode = session->target->mode[c];
        bool is_wanted =
            choice->chosen[c] || sonde_names_get(session->job->names, SONDE_NAMES_COUNTER, c);
        if (is_wanted && !is_monitors_counter(&run->adapters, c))
            remote_must(&run->remote,
                        sonde_counter_configure(
                            &run->remote.sonde, c, (uint32_t)session->target->line[c].value,
                            mode.given ? (enum sonde_mode)mode.value : SONDE_MODE_SUM),
                        label("the line and mode of counter %u", c).text);
    }
    if (choice->count)
        remote_must(&run->remote, sonde_fifo_open(&run->fifo, &run->remote.sonde, 0),
                    "opening a FIFO");
}

void run_begin(struct run *run, const struct run_plan *plan) {
    atexit(end_on_exit);
    // Another owner's counters may still be set to count, or to trigger.
    const struct session *session = run->remote.session;
    reset(run, session->job->option[OPTION_TAKE_OVER] || session->job->option[OPTION_TRIGGER] ||
                   session->link.exclusive);
    run->begun = true;
    create_region(run, plan);
    if (plan->notes)
        note_names(run);
    set_counters_up(run);
}

// ---------------------------------------------------------------- meanwhile

void run_check(struct run *run) {
    if (page_read(&run->remote.registers, SONDE_RUN_ID) == run->remote.sonde.region.run_id)
        return;
    run->begun = false;
    session_fail(run->remote.session, "the target was reset, or someone else has taken Sonde over");
}

// The first copy also shows that Sonde and the link see the same memory.
void run_copy(struct run *run, uint32_t slot) {
    struct remote *remote = &run->remote;
    struct sonde_transfer copy = {.first = run->counters.first,
                                  .count = run->counters.count,
                                  .address = sonde_area_slot(&run->area[AREA_COPIES], slot)};
    struct sonde_packet packet;
    remote_must(remote, sonde_prepare_copy(&remote->sonde, &copy, &packet), "preparing a copy");
    remote_must(remote, sonde_inject(&run->fifo, &packet), "injecting a copy");
    enum sonde_error error = sonde_fifo_wait(&run->fifo);
    uint64_t values[SONDE_CAPTURE_MAX_COUNTERS];
    if (error == SONDE_OK && run->fifo.submitted == 1)
        error = sonde_snapshot_read(&remote->sonde, copy.address, &(struct sonde_snapshot){0},
                                    values, copy.count);
    remote_must(remote, error,
                "a copy of the counters failed; is the region one memory to Sonde and to the link, "
                "with no cache between?");
}

// A monitor sets its counters up as it starts, which has to be before their first record.
void run_start_counters(struct run *run) {
    remote_must(&run->remote, sonde_counters_start(&run->remote.sonde), "starting the counters");
    monitors_start(&run->adapters);
    run_copy(run, 0);
}

uint32_t run_period_for(const struct run *run, double occurrences, double samples) {
    double period = occurrences / samples * run->adapters.samplers;
    uint32_t longest = run->adapters.longest_period;
    return period < SHORTEST_PERIOD ? SHORTEST_PERIOD
           : period < longest       ? (uint32_t)period
                                    : longest;
}
