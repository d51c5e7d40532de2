// How well the trace filled its buffers.
#include "sections.h"
#include "wording.h"

void report_fill(const struct page *page) {
    const struct job *job = page->job;
    if (!job->summary->events)
        return;
    struct curve fill = {0};
    unsigned buffer_bytes = job->header->parameters.trace_buffer_bytes;
    struct sonde_decode_packets *packets = checked(sonde_decode_packets_open(job->capture));
    for (const struct sonde_decode_packet *p; (p = sonde_decode_packets_next(packets));)
        if (!p->report)
            curve_spread(&fill, &page->axis, p->first_time, p->last_time, 400.0 * (p->words + 1),
                         buffer_bytes);
    sonde_decode_packets_close(packets);
    check_reading(job);

    section_begin(
        page, "Buffer fill",
        label("%u buffers of %u bytes", job->header->parameters.trace_buffers, buffer_bytes).text);
    plot_row_begin(page->out, "fill when unloaded", "percent, mean of the open buffers", 48);
    plot_curve(page->out, &fill, "fill");
    plot_row_end(page->out);
    plot_axis(page->out, &page->axis);
    put_text(page->out, "<table><tr><th>unloaded because<th class=\"n\">packets"
                        "<th class=\"n\">mean fill<th>\n");
    for (enum sonde_capture_reason r = SONDE_CAPTURE_FULL; r <= SONDE_CAPTURE_FLUSHED; r++) {
        double percent = 100 * mean_fill(job, r);
        if (job->summary->packets[r])
            put_format(page->out,
                       "<tr><td>%s<td class=\"n\">%s<td class=\"n\">%.0f%%"
                       "<td class=\"bar\"><div style=\"width:%.0f%%\"></div>\n",
                       sonde_capture_reason_name(r), grouped(job->summary->packets[r]).text,
                       percent, percent);
    }
    put_text(page->out, "</table>\n");
    section_end(page, false);
}
