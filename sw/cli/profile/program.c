// Opens the ELF files of --elf, and puts addresses, tasks and messages into words.
#include "program.h"
#include "analysis.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sonde_firmware_file read_file_option(const char *value) {
    uint64_t core;
    const char *end = scan_number(value, &core);
    if (!end || *end != '=')
        return (struct sonde_firmware_file){value, SONDE_FIRMWARE_EVERY_CORE};
    if (core > UINT8_MAX)
        fail(EXIT_USAGE, "--elf %s: the core is not within 0-255", value);
    return (struct sonde_firmware_file){end + 1, (int)core};
}

void open_firmware(struct job *job) {
    const struct repeated *given = &job->values[OPTION_ELF];
    if (!given->count)
        return;
    struct sonde_firmware_file *files = allocate(given->count, sizeof *files);
    for (size_t i = 0; i < given->count; i++)
        files[i] = read_file_option(given->value[i]);
    struct sonde_decode_error error;
    job->firmware = sonde_firmware_open(files, given->count, &error);
    free(files);
    if (!job->firmware)
        fail(EXIT_ERROR, "%s", error.message);
    if (job->capture && !job->option[OPTION_IGNORE_BUILD_ID] &&
        !sonde_firmware_match(job->firmware, job->capture, &error))
        fail(EXIT_ERROR,
             "%s. Give the file that ran, or another core's as --elf N=FILE; "
             "--ignore-build-id uses this one anyway",
             error.message);
}

struct phrase address_phrase(const struct job *job, unsigned core, uint32_t address) {
    const struct sonde_firmware_function *function =
        sonde_firmware_function_at(job->firmware, core, address);
    struct phrase phrase;
    if (address == SONDE_STACKS_NO_ADDRESS)
        snprintf(phrase.text, sizeof phrase.text, "unknown");
    else if (!function)
        snprintf(phrase.text, sizeof phrase.text, "0x%" PRIx32, address);
    else if (address == function->address)
        snprintf(phrase.text, sizeof phrase.text, "%s", function->name);
    else
        snprintf(phrase.text, sizeof phrase.text, "%s+0x%" PRIx32, function->name,
                 address - function->address);
    return phrase;
}

struct phrase task_phrase(const struct job *job, unsigned core, uint32_t task) {
    struct phrase phrase;
    sonde_firmware_task_name(job->firmware, job->names, core, task, phrase.text);
    return phrase;
}

struct phrase message_phrase(const struct job *job, const struct sonde_message *message,
                             struct phrase *place) {
    static const char *const remarks[] = {
        [SONDE_FIRMWARE_FITS] = "",
        [SONDE_FIRMWARE_NO_FORMAT] = "",
        [SONDE_FIRMWARE_UNSUPPORTED] = " [unsupported conversion]",
        [SONDE_FIRMWARE_TOO_FEW] = " [fewer arguments than the format has]",
        [SONDE_FIRMWARE_TOO_MANY] = " [more arguments than the format has]"};
    struct sonde_firmware_message formatted;
    sonde_firmware_message(job->firmware, message->core, message->word, message->words, &formatted);
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s%s", message->words ? formatted.text : "",
             !message->words   ? "[the end of a message whose start is missing]"
             : !message->whole ? " [incomplete]"
                               : remarks[formatted.fit]);
    if (place)
        snprintf(place->text, sizeof place->text, "%s", formatted.place);
    return phrase;
}

bool word_phrase(const struct job *job, const struct sonde_decode_event *event, unsigned index,
                 struct phrase *phrase) {
    enum sonde_names_family family = sonde_names_family(job->names, event->event_class, event->id);
    if (index >= event->words || family < SONDE_NAMES_CALLS)
        return false;
    unsigned core = sonde_names_core(job->names, event->source, event->channel);
    uint32_t word = event->payload[index];
    if (family == SONDE_NAMES_TASKS && event->id <= SONDE_NAMES_TASK_END && index == 0) {
        *phrase = task_phrase(job, core, word);
        return sonde_names_task(job->names, word) ||
               sonde_firmware_object(job->firmware, (int)core, word, phrase->text);
    }
    bool jumps = event->id <= SONDE_NAMES_TRAP_RETURN && event->id != SONDE_NAMES_TRAP;
    bool points = event->id == SONDE_NAMES_TRAP || event->id >= SONDE_NAMES_SAMPLE;
    if (index >= (jumps ? 2U : points) || !sonde_firmware_function_at(job->firmware, core, word))
        return false;
    *phrase = address_phrase(job, core, word);
    return true;
}

bool has_lines(const struct job *job) {
    const struct sonde_firmware_program *program;
    for (size_t i = 0;
         (program = sonde_firmware_program(job->firmware, SONDE_FIRMWARE_EVERY_CORE, i)); i++)
        if (program->has_lines)
            return true;
    return false;
}

bool defines_family(const struct job *job, enum sonde_names_family family) {
    for (uint8_t c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++)
        if (sonde_names_has_family(job->names, c, family))
            return true;
    return false;
}

// Hand-written code may call into the middle of a function, but a wrong ELF makes most calls do so.
void check_calls(const struct job *job, const struct sonde_stacks_summary *calls) {
    if (job->firmware && calls->misplaced > calls->calls / 4)
        warn("%s: warning: %s of %s calls go where the ELF has no function's start: is it the "
             "program that ran? Each core's can be given as --elf N=FILE",
             job->input, grouped(calls->misplaced).text, grouped(calls->calls).text);
}
