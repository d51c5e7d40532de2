// `sonde crash`
#include "analysis.h"
#include "program.h"
#include "sonde_crash.h"

#include <inttypes.h>
#include <string.h>

enum { LAST_BY_DEFAULT = 12, MOST_INLINED = 16, FRAMES_AT_EACH_END = 32 };

static void put_place(struct output *out, const struct sonde_firmware_place *place) {
    put_text(out, place->function);
    put_text(out, place->inlined ? " (inlined)" : "");
    if (place->line)
        put_format(out, " at %s:%u", place->file, place->line);
}

static void put_address(struct output *out, const struct job *job, unsigned core,
                        uint32_t address) {
    struct sonde_firmware_place place;
    if (sonde_firmware_places(job->firmware, core, address, &place, 1) && place.line)
        put_place(out, &place);
    else
        put_text(out, address_phrase(job, core, address).text);
}

static void print_cause(struct output *out, const struct job *job,
                        const struct sonde_crash_core *core) {
    const char *cause = sonde_crash_cause_text(core);
    if (core->cause.trust)
        put_format(out, "  cause        %s (code %" PRIu64 ")\n",
                   cause ? cause : "not a standard one", core->cause.value);
    else if (cause)
        put_format(out, "  cause        %s (by the instruction; the trace has no code)\n", cause);
    else
        put_text(out, "  cause        unknown: the trace has no code\n");
    put_format(out, "  address      0x%08" PRIx32 ", in ", core->address);
    put_address(out, job, core->core, core->address);
    put_text(out, "\n");
    if (core->instruction.trust)
        put_format(out, "  instruction  0x%08" PRIx64 "\n", core->instruction.value);
    if (core->fault_address.trust)
        put_format(out, "  fault value  0x%08" PRIx64 "\n", core->fault_address.value);
}

static void print_frame(struct output *out, const struct job *job, unsigned core, size_t number,
                        const struct sonde_frame *frame, bool made_tail_call) {
    static struct sonde_firmware_place places[MOST_INLINED];
    if (frame->at == SONDE_STACKS_NO_ADDRESS) {
        put_format(out, "  #%-3zu %10s  %s\n", number, "",
                   frame->function ? frame->function->name
                                   : address_phrase(job, core, frame->entry).text);
        return;
    }
    size_t count = sonde_firmware_places(job->firmware, core, frame->at, places, MOST_INLINED);
    put_format(out, "  #%-3zu 0x%08" PRIx32 "%s", number, frame->at, count ? "  " : "");
    for (size_t i = 0; i < count; i++) {
        put_format(out, "%s%*s", i ? "\n" : "", i ? 19 : 0, "");
        put_place(out, &places[i]);
    }
    put_text(out, made_tail_call ? ", by a tail call\n" : "\n");
}

static void print_stack(struct output *out, const struct job *job,
                        const struct sonde_crash_core *core) {
    put_text(out, "\nCall stack, innermost first\n");
    for (size_t number = 0; number < core->depth; number++) {
        const struct sonde_frame *frame = &core->frame[core->depth - 1 - number];
        size_t below = core->depth - number;
        if (number == FRAMES_AT_EACH_END && below > FRAMES_AT_EACH_END) {
            put_format(out, "  ... %s more frames\n", grouped(below - FRAMES_AT_EACH_END).text);
            number = core->depth - FRAMES_AT_EACH_END - 1;
            continue;
        }
        print_frame(out, job, core->core, number, frame,
                    number && frame[1].kind == SONDE_FRAME_TAIL_CALL);
        if (frame->kind == SONDE_FRAME_INTERRUPT || frame->kind == SONDE_FRAME_EXCEPTION)
            put_format(out, "       entered by an %s\n",
                       frame->kind == SONDE_FRAME_INTERRUPT ? "interrupt" : "exception");
        if (frame->kind == SONDE_FRAME_FOUND && below > 1)
            put_text(out, "       entered in a way that the trace does not show\n");
    }
    put_format(out, "       any further callers have not run since cycle %s, and are unknown\n",
               grouped(core->stack_since).text);
}

static int cycle_width(const struct job *job) {
    return (int)strlen(grouped(job->summary->last_time).text);
}

static void print_calls(struct output *out, const struct job *job,
                        const struct sonde_crash_core *core) {
    static const char *const kinds[] = {"call", "tail call", "interrupt", "exception"};
    if (core->calls)
        put_text(out, "\nLast calls, by cycle\n");
    for (const struct sonde_crash_call *c = core->call; c < core->call + core->calls; c++) {
        put_format(out, "  %*s  %-9s  %s", cycle_width(job), grouped(c->time).text, kinds[c->kind],
                   address_phrase(job, core->core, c->target).text);
        if (c->from != SONDE_STACKS_NO_ADDRESS) {
            put_text(out, ", from ");
            put_address(out, job, core->core, c->from);
        }
        put_text(out, "\n");
    }
}

static void print_core(struct output *out, const struct job *job,
                       const struct sonde_crash_core *core) {
    put_format(out, "Core %u %s at cycle %s", core->core,
               core->trapped ? "trapped" : "is in no trap. It was last seen",
               grouped(core->time).text);
    if (core->task.known)
        put_format(out, ", running %s", task_phrase(job, core->core, core->task.word).text);
    put_text(out, "\n");
    if (core->trapped)
        print_cause(out, job, core);
    print_stack(out, job, core);
    print_calls(out, job, core);
}

static void print_messages(struct output *out, const struct job *job,
                           const struct sonde_crash_result *result) {
    if (result->messages)
        put_text(out, "\nLast messages, by cycle\n");
    for (size_t i = 0; i < result->messages; i++) {
        const struct sonde_message *message = &result->message[i];
        struct phrase place;
        put_format(out, "  %*s  core %u  %s", cycle_width(job), grouped(message->time).text,
                   message->core, message_phrase(job, message, &place).text);
        if (*place.text)
            put_format(out, "  (%s)", place.text);
        put_text(out, "\n");
    }
}

static size_t read_last(const struct job *job) {
    const char *text = job->option[OPTION_LAST];
    uint64_t last = LAST_BY_DEFAULT;
    const char *end = text ? scan_number(text, &last) : "";
    if (!end || *end || last > SONDE_CRASH_MAX_KEPT)
        fail(EXIT_USAGE, "--last %s is not within 0-%d", text, SONDE_CRASH_MAX_KEPT);
    return (size_t)last;
}

static uint64_t choose_moment(struct output *out, const struct job *job) {
    const struct sonde_losses_found *losses = losses_of(job);
    if (job->option[OPTION_TO])
        return selected_window(job).last;
    if (!losses->triggers) {
        put_text(out, "There is no trigger, so this is the end of the trace.\n\n");
        return UINT64_MAX;
    }
    const struct sonde_trigger *trigger = &losses->trigger[losses->triggers - 1];
    put_format(out, "Trigger (%s) at cycle %s%s\n\n", trigger_causes(trigger->causes).text,
               grouped(trigger->time).text,
               losses->triggers > 1 ? ", the last of several; --to CYCLE shows another" : "");
    return trigger->time;
}

void run_crash(const struct job *job) {
    if (!defines_family(job, SONDE_NAMES_CALLS) && !defines_family(job, SONDE_NAMES_LOG))
        fail(EXIT_ERROR,
             "%s: no class is defined as \"calls\" or \"log\"; give --names a file with a row such "
             "as class,,0,program,calls",
             job->input);
    size_t last = read_last(job);
    struct output *out = output_stdout();
    struct sonde_crash *crash =
        checked(sonde_crash_open(job->names, job->firmware, choose_moment(out, job), last));
    struct sonde_feed *feed = open_feed(job);
    for (const struct sonde_feed_item *item; (item = sonde_feed_next(feed));)
        need_memory(sonde_crash_add(crash, item));
    close_feed(job, feed);
    const struct sonde_crash_result *result = checked((void *)sonde_crash_finish(crash));
    check_calls(job, &result->summary);
    if (!job->firmware)
        warn("%s: note: --elf FILE would give functions, lines and messages", job->input);
    if (!result->cores)
        put_text(out, "There is no call trace up to then.\n");
    for (size_t i = 0; i < result->cores; i++) {
        put_text(out, i ? "\n" : "");
        print_core(out, job, &result->core[i]);
    }
    print_messages(out, job, result);
    output_close(out);
    sonde_crash_close(crash);
}
