// `sonde record`
#include "listener.h"
#include "recorder.h"

#include <math.h>

static bool ends_with_flush(const struct recording *file) {
    struct sonde_capture *capture = sonde_capture_open_file(file->path, NULL);
    bool flushed = capture && sonde_capture_summary(capture)->flushed;
    sonde_capture_close(capture);
    return flushed;
}

static void record_from_serial(struct session *session, struct recording *file) {
    static struct listener listener;
    listener_open(&listener, session);
    file->began = link_now();
    double end = file->began + seconds_option(session->job, OPTION_TIME, INFINITY);
    bool is_alive = true;
    while (is_alive && !interruptions() && link_now() < end) {
        is_alive = listener_take(&listener, &file->held, end - link_now());
        recording_write(file, file->held.size);
        recording_show(file, file->written ? "listening" : "waiting for a header", "");
    }
    // Silence is how firmware ends its drain.
    if (!file->written || (!is_alive && !(recording_is_file(file) && ends_with_flush(file))))
        listener_give_up(&listener);
    file->ended = is_alive ? link_now() : listener.last_heard;
}

enum exit_code run_record(struct job *job) {
    static struct recorder recorder;
    struct recorder *r = &recorder;
    struct session *session = session_prepare(job);
    r->job = job;
    seconds_option(job, OPTION_TIME, 0); // refused before anything is touched
    recording_open(&r->file, job);
    if (session_only_listens(session))
        record_from_serial(session, &r->file);
    else if (job->option[OPTION_FETCH] || job->option[OPTION_RESCUE])
        fetch_from_firmware(session, &r->file);
    else
        record_own_run(r, session);
    return recording_finish(&r->file);
}
