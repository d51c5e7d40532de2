// A region in less than 8 KiB, whose header lies just below the trace ring.
#include "lab.h"
#include "outlet.h"
#include "sonde_notes.h"

TB_SCENARIO(a_region_below_8_kib_needs_no_page_for_its_header, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    enum { BELOW_RING = 896, FOR_NOTES = 64, EVENTS = 100, FIFO_BYTES = 256 };
    lab_probe();
    struct sonde *sonde = &lab.sonde;
    struct sonde_area area = {.use = SONDE_FOR_COPIES, .slots = 1, .counters = 2};
    uint64_t ring = lab.window + LAB_PAGE;
    struct sonde_layout layout = {.address = ring - BELOW_RING - 64,
                                  .bytes = BELOW_RING + LAB_PAGE + FOR_NOTES,
                                  .fifo_slots = FIFO_BYTES / 32,
                                  .areas = &area,
                                  .area_count = 1,
                                  .trace_blocks = 1};
    CHECK_OK(sonde_window_set(sonde, lab.window, lab.window_end - lab.window));
    CHECK_ERROR(sonde_region_create(sonde, &layout), SONDE_ERROR_BAD_ALIGNMENT);
    layout.address = ring - 128;
    CHECK_ERROR(sonde_region_create(sonde, &layout), SONDE_ERROR_NO_SPACE);
    layout.address = ring - BELOW_RING;
    CHECK_OK(sonde_region_create(sonde, &layout));
    CHECK_OK(sonde_note_build_id(sonde, 0, "build", 5));
    CHECK_EQ(sonde->region.trace_address, ring);
    CHECK_EQ(sonde->region.fifo_address % FIFO_BYTES, 0);
    tb_permit(sonde, &layout);

    lab_trace(0);
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 100, .max_length = 1, .events = EVENTS});
    CHECK_OK(sonde_fifo_open(&lab.fifo[0], sonde, 0));
    lab_post_copy(0, (struct sonde_transfer){.count = 2, .address = area.address});
    CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
    while (tb_events_taken() < EVENTS) {
        tb_wait(100);
    }
    CHECK_OK(sonde_trace_stop(sonde));
    CHECK_OK(sonde_trace_wait(sonde));

    struct sonde_capture *capture = decode_region(sonde);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    CHECK(summary->flushed && summary->events == EVENTS && summary->copies == 1);
    CHECK(sonde_capture_note(capture, SONDE_CAPTURE_NOTE_BUILD_ID, 0) != NULL);
    sonde_capture_close(capture);
}
