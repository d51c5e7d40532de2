// Model of rtl/adapters/sonde_wishbone_monitor.v and sonde_wishbone_watch.v, for a bus that keeps
// to MAX_OUTSTANDING.
#include "sonde_wishbone_adapters.h"

#include <string.h>

enum { CONSTANT = 1, INCREMENTING = 2 };

static struct sonde_wishbone_news news_of(const struct sonde_wishbone_watch *watch,
                                          const struct sonde_wishbone_bus *bus) {
    bool requests = bus->wb_cyc && bus->wb_stb, answer = bus->wb_ack || bus->wb_err;
    struct sonde_wishbone_news news = {.ends_write = watch->open ? watch->is_write[0] : bus->wb_we};
    if (watch->pipelined) {
        news.begins = news.moves = requests && !bus->wb_stall;
        news.stalls = requests && bus->wb_stall;
        news.ends = bus->wb_cyc && answer && (watch->open || news.begins);
        news.aborts = watch->open && !bus->wb_cyc;
    } else {
        bool more_follows = bus->wb_cti == CONSTANT || bus->wb_cti == INCREMENTING;
        news.begins = requests && !watch->open;
        news.stalls = requests && !answer;
        news.moves = requests && answer;
        news.ends = news.moves && (bus->wb_err || !more_follows);
        news.aborts = watch->open && (!bus->wb_cyc || (!bus->wb_stb && !watch->in_burst));
    }
    return news;
}

struct sonde_wishbone_news sonde_wishbone_watch_step(struct sonde_wishbone_watch *watch,
                                                     bool aresetn,
                                                     const struct sonde_wishbone_bus *bus) {
    struct sonde_wishbone_news news = news_of(watch, bus);
    if (news.begins && watch->open < sizeof watch->is_write)
        watch->is_write[watch->open++] = bus->wb_we;
    if (news.ends)
        memmove(watch->is_write, watch->is_write + 1, --watch->open);
    if (news.aborts || !aresetn)
        watch->open = 0;
    watch->in_burst = watch->open && (watch->in_burst || news.moves);
    return news;
}

static unsigned unit_of(const struct sonde_wishbone_monitor *monitor, unsigned line) {
    switch (line) {
    case SONDE_WISHBONE_READ_BYTES:
    case SONDE_WISHBONE_WRITE_BYTES:
        return sonde_amount_line_unit(monitor->inc_width, monitor->data_width / 8);
    case SONDE_WISHBONE_READS_OUTSTANDING:
    case SONDE_WISHBONE_WRITES_OUTSTANDING:
        return sonde_amount_line_unit(monitor->inc_width,
                                      monitor->watch.pipelined ? monitor->max_outstanding : 1);
    default:
        return 1;
    }
}

void sonde_wishbone_monitor_outputs(const struct sonde_wishbone_monitor *monitor,
                                    struct sonde_wishbone_monitor_outputs *out) {
    for (unsigned line = 0; line < SONDE_WISHBONE_LINES; line++)
        out->line[line] = (uint8_t)(monitor->sum[line] / unit_of(monitor, line));
}

void sonde_wishbone_monitor_step(struct sonde_wishbone_monitor *monitor,
                                 const struct sonde_wishbone_monitor_inputs *in) {
    unsigned amount[SONDE_WISHBONE_LINES] = {0};
    // Each line of writes follows that of reads.
    for (unsigned i = 0; i < monitor->watch.open; i++)
        amount[SONDE_WISHBONE_READS_OUTSTANDING + monitor->watch.is_write[i]]++;

    struct sonde_wishbone_news news =
        sonde_wishbone_watch_step(&monitor->watch, in->aresetn, &in->bus);
    amount[SONDE_WISHBONE_READS + in->bus.wb_we] = news.begins;
    for (unsigned lane = 0; news.moves && lane < monitor->data_width / 8; lane++)
        amount[SONDE_WISHBONE_READ_BYTES + in->bus.wb_we] += in->wb_sel[lane / 32] >> lane % 32 & 1;
    amount[SONDE_WISHBONE_READ_ERRORS + news.ends_write] = news.ends && in->bus.wb_err;
    amount[SONDE_WISHBONE_STALLS] = news.stalls;
    amount[SONDE_WISHBONE_ABORTS] = news.aborts;
    amount[SONDE_WISHBONE_BUSY] = in->bus.wb_cyc;

    for (unsigned line = 0; line < SONDE_WISHBONE_LINES; line++) {
        sonde_amount_line_step(&monitor->sum[line], unit_of(monitor, line), amount[line]);
        if (!in->aresetn)
            monitor->sum[line] = 0;
    }
}
