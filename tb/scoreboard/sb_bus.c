// Turns the memory port's pins into whole bursts, checks them against the window and the
// attributes, and hands each to the half that it belongs to.
#include "sb_counters.h"
#include "sb_dma.h"
#include "sb_trace.h"

#include <stdlib.h>
#include <string.h>

// A burst is checked, and given its attributes, before it shows on the pins. So this many bursts
// in each direction may still follow the settings that software has just replaced.
enum { GRACE_BURSTS = 4 };
// A write response counts as this many cycles of an idle port; see sb_counters_progress.
enum { RESPONSE_PROGRESS = 32 };

enum direction { READ, WRITE };
enum master { DMA, TRACE };

struct request {
    uint64_t address;
    unsigned words;
    uint32_t attributes; // laid out as in their registers
    bool settled;        // they must be the present setting
};

struct unanswered {
    enum master master;
    unsigned bytes;
    uint64_t ticket; // what that master wants back with the response
};

struct sb_bus {
    uint64_t first_page, last_page;
    bool enabled;
    struct sb_span lately; // covers the pages of the windows that grace applies to
    unsigned window_grace[2], attribute_grace[2];
    uint32_t attributes[2];

    bool aw_held, ar_held;
    struct sb_queue addresses, write_words, unanswered;
    bool reading, read_failed;
    struct request read;
    unsigned read_words;
    uint32_t read_data[SB_PAGE / 4], write_data[SB_PAGE / 4];
};

static uint64_t *error_bin(unsigned origin, unsigned cause) {
    static const char *const origins[] = {"dma_read", "dma_write", "trace_write"};
    static const char *const causes[] = {"window", "slverr", "decerr"};
    return tb_bin("bus_error.%s.%s", origins[origin - 1], causes[cause - 1]);
}

void sb_bus_open(struct scoreboard *sb) {
    struct sb_bus *bus = sb->bus = sb_allocate(1, sizeof *bus);
    bus->attributes[DMA] = SONDE_DMA_ATTRIBUTES_RESET;
    bus->attributes[TRACE] = SONDE_TRACE_ATTRIBUTES_RESET;
    bus->enabled = sb->params.fixed_window_pages != 0;
    if (bus->enabled) {
        bus->first_page = sb_bus_address(sb, 0);
        bus->last_page = sb_bus_address(sb, -(uint64_t)SB_PAGE);
    }
    bus->addresses = SB_QUEUE_OF(struct request);
    bus->write_words = SB_QUEUE_OF(uint32_t);
    bus->unanswered = SB_QUEUE_OF(struct unanswered);
    for (unsigned i = 0; i < 9; i++) {
        error_bin(1 + i / 3, 1 + i % 3);
    }
}

void sb_bus_close(struct scoreboard *sb) {
    sb_queue_free(&sb->bus->addresses);
    sb_queue_free(&sb->bus->write_words);
    sb_queue_free(&sb->bus->unanswered);
    free(sb->bus);
}

bool sb_in_window(const struct scoreboard *sb, uint64_t address, uint64_t bytes) {
    const struct sb_bus *bus = sb->bus;
    uint64_t last = address + bytes - 1;
    return bus->enabled && last >= address && address >= bus->first_page &&
           last <= bus->last_page + (SB_PAGE - 1);
}

static void switch_window(struct scoreboard *sb, bool enabled) {
    struct sb_bus *bus = sb->bus;
    if (enabled == bus->enabled) {
        return;
    }
    if (!enabled) {
        bool widen = bus->window_grace[READ] + bus->window_grace[WRITE] != 0;
        bus->lately.first = sb_min(bus->first_page, widen ? bus->lately.first : SB_NEVER);
        bus->lately.last = sb_max(bus->last_page, widen ? bus->lately.last : 0);
        bus->window_grace[READ] = bus->window_grace[WRITE] = GRACE_BURSTS;
    }
    bus->enabled = enabled;
    sb_dma_window_changed(sb);
    sb_stream_window_changed(sb);
}

static void cover_error(uint32_t latch) {
    unsigned cause = (latch & SONDE_BUS_ERROR_CAUSE_MASK) >> SONDE_BUS_ERROR_CAUSE_LSB;
    unsigned origin = (latch & SONDE_BUS_ERROR_ORIGIN_MASK) >> SONDE_BUS_ERROR_ORIGIN_LSB;
    if ((latch & SONDE_BUS_ERROR_VALID_MASK) != 0) {
        SB_REQUIRE(cause != 0 && origin != 0, "BUS_ERROR is valid without a cause or origin");
        ++*error_bin(origin, cause);
    }
}

void sb_bus_access(struct scoreboard *sb, const struct sb_access *access) {
    struct sb_bus *bus = sb->bus;
    bool high = (access->address & 4) != 0;
    if (!access->write) {
        if (access->address == SONDE_BUS_ERROR) {
            cover_error(access->data);
        }
        return;
    }
    switch (access->address) {
    case SONDE_WINDOW_FIRST_LO:
    case SONDE_WINDOW_FIRST_HI:
        sb_write_address(sb, &bus->first_page, high, access->data, SB_PAGE);
        break;
    case SONDE_WINDOW_LAST_LO:
    case SONDE_WINDOW_LAST_HI:
        sb_write_address(sb, &bus->last_page, high, access->data, SB_PAGE);
        break;
    case SONDE_WINDOW_CONTROL:
        switch_window(sb, (access->data & SONDE_WINDOW_CONTROL_ENABLE_MASK) != 0);
        break;
    case SONDE_DMA_ATTRIBUTES:
    case SONDE_TRACE_ATTRIBUTES:
        if (sb->params.fixed_window_pages != 0) {
            break;
        }
        bus->attributes[access->address == SONDE_TRACE_ATTRIBUTES ? TRACE : DMA] =
            access->data & (SONDE_DMA_ATTRIBUTES_CACHE_MASK | SONDE_DMA_ATTRIBUTES_PROT_MASK |
                            SONDE_DMA_ATTRIBUTES_QOS_MASK);
        bus->attribute_grace[READ] = bus->attribute_grace[WRITE] = GRACE_BURSTS;
        for (uint64_t n = bus->addresses.head; n != bus->addresses.tail; n++) {
            ((struct request *)sb_queue_at(&bus->addresses, n))->settled = false;
        }
        break;
    default:
        break;
    }
}

static bool spend(unsigned *grace) {
    bool left = *grace != 0;
    *grace -= left;
    return left;
}

static struct request begin_burst(struct scoreboard *sb, enum direction direction, uint64_t address,
                                  unsigned length, uint32_t attributes) {
    struct sb_bus *bus = sb->bus;
    unsigned words = (length + 1) * sb->params.axi_data_width / 32;
    uint64_t page = address - address % SB_PAGE;
    bool graced = spend(&bus->window_grace[direction]) && page >= bus->lately.first &&
                  page <= bus->lately.last;
    bool opening = sb_is_writing(sb, SONDE_WINDOW_CONTROL, SONDE_WINDOW_CONTROL_ENABLE_MASK) &&
                   page >= bus->first_page && page <= bus->last_page;
    SB_REQUIRE(address % SB_PAGE + 4 * (uint64_t)words <= SB_PAGE,
               "the burst at 0x%" PRIx64 " crosses a page", address);
    SB_REQUIRE(sb_in_window(sb, page, SB_PAGE) || graced || opening,
               "the burst at 0x%" PRIx64 " is outside the window", address);
    bool changing = sb->writing != NULL && (sb->writing->address == SONDE_DMA_ATTRIBUTES ||
                                            sb->writing->address == SONDE_TRACE_ATTRIBUTES);
    bool settled = !spend(&bus->attribute_grace[direction]) && !changing;
    return (struct request){address, words, attributes, settled};
}

static uint32_t attributes(uint32_t cache, uint32_t prot, uint32_t qos) {
    return cache << SONDE_DMA_ATTRIBUTES_CACHE_LSB | prot << SONDE_DMA_ATTRIBUTES_PROT_LSB |
           qos << SONDE_DMA_ATTRIBUTES_QOS_LSB;
}

static void check_attributes(const struct sb_bus *bus, const struct request *request,
                             enum master master) {
    SB_REQUIRE(!request->settled || request->attributes == bus->attributes[master],
               "the burst at 0x%" PRIx64 " has attributes 0x%x, not 0x%x", request->address,
               request->attributes, bus->attributes[master]);
}

static void watch_reads(struct scoreboard *sb, const struct tb_pins *pins) {
    struct sb_bus *bus = sb->bus;
    const struct sonde_inputs *in = pins->in;
    const struct sonde_outputs *out = pins->out;
    if (in->m_axi_rvalid && out->m_axi_rready) {
        unsigned beat_words = sb->params.axi_data_width / 32;
        SB_REQUIRE(bus->reading && bus->read_words < bus->read.words, "read data out of turn");
        memcpy(&bus->read_data[bus->read_words], in->m_axi_rdata, sizeof(uint32_t) * beat_words);
        bus->read_words += beat_words;
        bus->read_failed |= (in->m_axi_rresp & 2) != 0;
        if (in->m_axi_rlast) {
            bus->reading = false;
            sb_dma_read(sb, &(struct sb_burst){bus->read.address, bus->read_data, bus->read_words,
                                               bus->read_failed});
        }
    }
    if (out->m_axi_arvalid && !bus->ar_held) {
        SB_REQUIRE(!bus->reading, "two reads are in flight");
        bus->read =
            begin_burst(sb, READ, out->m_axi_araddr, out->m_axi_arlen,
                        attributes(out->m_axi_arcache, out->m_axi_arprot, out->m_axi_arqos));
        check_attributes(bus, &bus->read, DMA);
        bus->reading = true;
        bus->read_failed = false;
        bus->read_words = 0;
    }
    bus->ar_held = out->m_axi_arvalid && !in->m_axi_arready;
}

static void hand_over_write(struct scoreboard *sb, const struct request *request) {
    struct sb_bus *bus = sb->bus;
    for (unsigned i = 0; i < request->words; i++) {
        bus->write_data[i] = *(uint32_t *)sb_queue_pop(&bus->write_words);
    }
    struct sb_burst burst = {request->address, bus->write_data, request->words, false};
    struct unanswered write = {.master = DMA, .bytes = 4 * request->words};
    if (sb_records_expect(sb, &burst)) {
        write.ticket = sb_records_write(sb, &burst);
    } else if (sb_stream_expects(sb, burst.address)) {
        write.master = TRACE;
        write.ticket = sb_stream_write(sb, &burst);
    } else {
        SB_REQUIRE(sb_dma_is_blind(sb),
                   "the write at 0x%" PRIx64 ", first word 0x%08x, is no record that is due and "
                   "is outside the trace ring",
                   burst.address, burst.word[0]);
    }
    if (!sb_dma_is_blind(sb)) { // otherwise the master is only a guess
        check_attributes(bus, request, write.master);
    }
    *(struct unanswered *)sb_queue_push(&bus->unanswered) = write;
}

static void watch_writes(struct scoreboard *sb, const struct tb_pins *pins) {
    struct sb_bus *bus = sb->bus;
    const struct sonde_inputs *in = pins->in;
    const struct sonde_outputs *out = pins->out;
    if (in->m_axi_bvalid && out->m_axi_bready) {
        SB_REQUIRE(!sb_queue_empty(&bus->unanswered), "a write response out of turn");
        const struct unanswered *write = sb_queue_pop(&bus->unanswered);
        bool failed = (in->m_axi_bresp & 2) != 0;
        if (write->master == TRACE) {
            sb_stream_answered(sb, write->ticket, write->bytes, failed);
        } else {
            sb_records_answered(sb, write->ticket, failed);
        }
        sb_counters_progress(sb, RESPONSE_PROGRESS);
    }
    if (out->m_axi_awvalid && !bus->aw_held) {
        *(struct request *)sb_queue_push(&bus->addresses) =
            begin_burst(sb, WRITE, out->m_axi_awaddr, out->m_axi_awlen,
                        attributes(out->m_axi_awcache, out->m_axi_awprot, out->m_axi_awqos));
    }
    bus->aw_held = out->m_axi_awvalid && !in->m_axi_awready;
    if (out->m_axi_wvalid && in->m_axi_wready) {
        for (unsigned i = 0; i < sb->params.axi_data_width / 32; i++) {
            *(uint32_t *)sb_queue_push(&bus->write_words) = out->m_axi_wdata[i];
        }
    }
    const struct request *request = sb_queue_oldest(&bus->addresses);
    if (request == NULL) {
        if (sb_queue_empty(&bus->unanswered) && !out->m_axi_wvalid) {
            sb_counters_progress(sb, 1);
        }
    } else if (sb_queue_size(&bus->write_words) >= request->words) {
        hand_over_write(sb, sb_queue_pop(&bus->addresses));
    }
}

void sb_bus_cycle(struct scoreboard *sb, const struct tb_pins *pins) {
    watch_writes(sb, pins);
    watch_reads(sb, pins);
}

void sb_bus_idle(struct scoreboard *sb) {
    struct sb_bus *bus = sb->bus;
    SB_REQUIRE(!bus->reading && sb_queue_empty(&bus->addresses) && sb_queue_empty(&bus->unanswered),
               "idle is high during a burst");
    memset(bus->window_grace, 0, sizeof bus->window_grace);
    memset(bus->attribute_grace, 0, sizeof bus->attribute_grace);
}
