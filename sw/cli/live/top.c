// `sonde top`
#define _DEFAULT_SOURCE
#include "frames.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

// Lines are cut at the terminal's edge, and not wrapped.
#define NEW_SCREEN "\033[H\033[J\033[?7l"
#define END_OF_SCREEN "\033[?7h"

enum { LINES_WITHOUT_TERMINAL = 60, HEADING_LINES = 6 };

static void put_functions(struct output *out, const struct frames *frames, unsigned most_rows) {
    const struct sonde_profile_result *r = frames->profile;
    if (!r || !r->all) {
        put_text(out, "\nNo samples or calls came in this interval.\n");
        return;
    }
    if (*frames->event.text)
        put_format(out, "\nAbout %s %s, from %s samples", grouped(r->all).text, frames->event.text,
                   grouped(r->samples).text);
    else
        put_format(out, "\n%s, from the call trace", duration(frames->session->job, r->all).text);
    put_format(out, "%s\n  self  %8s  function\n",
               r->self_trust == SONDE_PARTIAL ? " (partial)" : "",
               *frames->event.text ? "samples" : "calls");
    for (size_t i = 0; i < r->rows && i < most_rows && r->row[i].cost.self; i++)
        put_format(out, "%5.1f%%  %8s  %s\n", 100 * (double)r->row[i].cost.self / (double)r->all,
                   grouped(r->row[i].cost.count).text, r->row[i].cost.name);
}

static void put_screen(struct output *out, const struct frames *frames, bool on_terminal) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    unsigned lines = size.ws_row ? size.ws_row : on_terminal ? 24 : LINES_WITHOUT_TERMINAL;
    lines = (unsigned)max_of(lines, HEADING_LINES + 2) - HEADING_LINES;
    put_text(out, on_terminal ? NEW_SCREEN : "");
    put_format(out, "sonde top %s%s\n\n", frames->session->name.text,
               on_terminal ? "    q ends it" : "");
    lines -= (unsigned)min_of(lines,
                              put_counts(out, frames, true, frames->profiles ? lines / 2 : lines));
    if (frames->profiles)
        put_functions(out, frames, lines);
    put_text(out, on_terminal ? END_OF_SCREEN : "\n");
    output_flush(out);
}

enum exit_code run_top(struct job *job) {
    double time = seconds_option(job, OPTION_TIME, INFINITY);
    double interval = seconds_option(job, OPTION_INTERVAL, 1);
    struct session *session = session_prepare(job);
    session_open_firmware(session);
    if (!job->firmware)
        fail(EXIT_USAGE, "top needs the program that runs: --elf FILE, or `elf` in the target "
                         "file. `sonde stat -I 1s` shows the counters alone");
    bool on_terminal = isatty(STDOUT_FILENO);
    struct frames *frames = frames_open(session, true, interval);
    struct output *out = output_stdout();
    if (on_terminal)
        watch_keys();
    for (double end = link_now() + time; !interruptions() && link_now() < end;) {
        frames_next(frames, link_now() + interval);
        if (!interruptions())
            put_screen(out, frames, on_terminal);
    }
    output_close(out);
    frames_close(frames);
    return EXIT_OK;
}
