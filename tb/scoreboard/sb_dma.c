#include "sb_counters.h"
#include "sb_sampler.h"

#include <stdlib.h>
#include <string.h>

enum code {
    NONE,
    OK,
    BAD_OPERATION,
    BAD_RANGE,
    BAD_ALIGNMENT,
    BAD_PERIOD,
    BAD_RING,
    BUSY,
    BAD_ADDRESS,
    FETCH_ERROR,
    READ_ERROR,
    WRITE_ERROR,
    CODES
};
enum { CODE_ENTRIES = SONDE_FIFO_CODE_ELEMENTS, SLOT_BYTES = 32, ANY_CODE = (1 << CODES) - 1 };
enum { DONE = SONDE_FIFO_FLAGS_DONE_MASK, FAILED = SONDE_FIFO_FLAGS_FAILED_MASK };

// What the pins must show before a packet may complete.
enum wait { NOTHING, RECORD, RESPONSE, VALUES };

struct job {
    struct sb_packet packet;
    enum wait wait;
    uint16_t codes; // a bit for each that it may get
};

struct entry {
    uint16_t codes, earlier_codes;
    uint64_t finished; // `codes` applies once software has seen this many packets complete
};

struct fifo {
    uint64_t base;
    unsigned slots;
    bool enabled;
    bool overrun; // the doorbell has been beyond the ring
    bool adrift;  // it was disabled with work that the pins do not show, so FIFO_DONE is unknown
    uint16_t doorbell, fetched;
    struct sb_queue jobs;
    uint64_t finished, confirmed; // packets that may be, and that are known to be, complete
    uint16_t done;                // `finished` as FIFO_DONE counts it
    struct entry entry[CODE_ENTRIES];
    uint32_t sure_flags, possible_flags, irq_enable;
};

struct sb_dma {
    struct fifo fifo[SB_MAX_FIFOS];
    bool blind, has_work;
    uint8_t irq;
    struct fifo *loading;
    uint64_t load_next;
    unsigned load_words, load_left;
    uint32_t values[2 * 1024];
};

static uint64_t *code_bin(enum code code) {
    static const char *const names[] = {
        "none",     "ok",   "bad_operation", "bad_range",   "bad_alignment", "bad_period",
        "bad_ring", "busy", "bad_address",   "fetch_error", "read_error",    "write_error"};
    return tb_bin("completion.%s", names[code]);
}

static struct job *first_waiting(const struct fifo *fifo, enum wait wait) {
    for (uint64_t n = fifo->jobs.head; n != fifo->jobs.tail; n++) {
        struct job *job = sb_queue_at(&fifo->jobs, n);
        if (job->wait == wait) {
            return job;
        }
    }
    return NULL;
}

static uint16_t codes_in(const struct fifo *fifo, const struct entry *entry) {
    return entry->codes | (entry->finished > fifo->confirmed ? entry->earlier_codes : 0);
}

static void set_codes(struct fifo *fifo, uint16_t codes) {
    for (unsigned i = 0; i < CODE_ENTRIES; i++) {
        fifo->entry[i] = (struct entry){.codes = codes};
    }
}

static void finish_jobs(struct fifo *fifo) {
    const struct job *job = NULL;
    while ((job = sb_queue_oldest(&fifo->jobs)) != NULL && job->wait == NOTHING) {
        struct entry *entry = &fifo->entry[fifo->done++ % CODE_ENTRIES];
        *entry = (struct entry){job->codes, codes_in(fifo, entry), ++fifo->finished};
        bool asks = (job->packet.command & SB_WITH_IRQ) != 0;
        bool fetched = job->codes != 1 << FETCH_ERROR;
        fifo->sure_flags |= (asks && fetched ? DONE : 0) | (job->codes & 1 << OK ? 0 : FAILED);
        fifo->possible_flags |= (asks && fetched ? DONE : 0) | (job->codes == 1 << OK ? 0 : FAILED);
        fifo->jobs.head++;
    }
}

static void settle(struct fifo *fifo, struct job *job, enum code code) {
    job->wait = NOTHING;
    job->codes = 1 << code;
    finish_jobs(fifo);
}

static enum code find_fault(const struct scoreboard *sb, const struct sb_packet *packet) {
    unsigned operation = packet->command & 0xFF;
    bool absent = operation == SB_LOAD_VALUES && sb->params.plain_counters;
    if (absent || operation < SB_COPY || operation > SB_SAMPLE || (packet->command & 0xF800) != 0) {
        return BAD_OPERATION;
    }
    if (packet->count == 0 || packet->first + packet->count > sb->params.counters) {
        return BAD_RANGE;
    }
    if (packet->address % 16 != 0) {
        return BAD_ALIGNMENT;
    }
    uint64_t bytes = 4 * (uint64_t)sb_record_words(packet->count);
    if (operation == SB_LOAD_VALUES) {
        bytes = 8 * (uint64_t)packet->count;
    } else if (operation == SB_SAMPLE) {
        if (packet->period < 2) {
            return BAD_PERIOD;
        }
        if (packet->slots == 0 || packet->slots > UINT16_MAX) {
            return BAD_RING;
        }
        bytes *= packet->slots;
    }
    return sb_in_window(sb, packet->address, bytes) ? OK : BAD_ADDRESS;
}

static uint16_t offer_to_sampler(struct scoreboard *sb, unsigned index,
                                 const struct sb_packet *packet, enum code code) {
    struct sb_sampler *sampler = sb_sampler_of(sb, index);
    bool stopping = !sb->dma->fifo[index].enabled ||
                    sb_is_writing(sb, sb_fifo_register(index, SONDE_FIFO_SAMPLE_STOP), 1) ||
                    (sb->writing != NULL &&
                     sb->writing->address == sb_fifo_register(index, SONDE_FIFO_CONTROL));
    if (sampler->surely_busy && !stopping) {
        return 1 << BUSY;
    }
    uint16_t codes = 1 << code | (sampler->possibly_busy ? 1 << BUSY : 0);
    if (code == OK) {
        sb_sampler_offer(sampler, packet, stopping);
    }
    return codes;
}

// `word` is NULL if the fetch failed.
static void fetch(struct scoreboard *sb, unsigned index, const uint32_t *word) {
    struct fifo *fifo = &sb->dma->fifo[index];
    struct job job = {.codes = 1 << FETCH_ERROR};
    if (word != NULL) {
        job.packet =
            (struct sb_packet){word[0], word[1] & 0xFFFF, word[1] >> 16, sb_pair(&word[2]), word[4],
                               word[5], word[6],          fifo->fetched, sb->cycle};
        enum code code = find_fault(sb, &job.packet);
        unsigned operation = word[0] & 0xFF;
        job.codes = 1 << code;
        if (operation == SB_SAMPLE && (code == OK || code == BAD_ADDRESS)) {
            job.codes = offer_to_sampler(sb, index, &job.packet, code);
        } else if (code == OK) {
            job.wait = operation == SB_COPY ? RECORD : VALUES;
        }
    }
    fifo->fetched++;
    *(struct job *)sb_queue_push(&fifo->jobs) = job;
    finish_jobs(fifo);
}

static uint64_t next_slot(const struct fifo *fifo) {
    uint64_t bytes = (uint64_t)fifo->slots * SLOT_BYTES;
    return fifo->base - fifo->base % bytes + (uint64_t)(fifo->fetched % fifo->slots) * SLOT_BYTES;
}

static bool read_packet(struct scoreboard *sb, const struct sb_burst *burst, bool enabled) {
    for (unsigned index = 0; index < sb->params.injection_fifos; index++) {
        const struct fifo *fifo = &sb->dma->fifo[index];
        bool submitted = fifo->doorbell != fifo->fetched || fifo->overrun ||
                         (sb->writing != NULL &&
                          sb->writing->address == sb_fifo_register(index, SONDE_FIFO_DOORBELL));
        if (fifo->enabled == enabled && submitted && burst->address == next_slot(fifo) &&
            4 * burst->words == SLOT_BYTES) {
            fetch(sb, index, burst->failed ? NULL : burst->word);
            return true;
        }
    }
    return false;
}

// Packets run in the order of their fetches, and a load only when its FIFO has nothing before it.
static bool begin_load(struct scoreboard *sb, uint64_t address) {
    struct sb_dma *dma = sb->dma;
    const struct job *oldest = NULL;
    for (unsigned index = 0; index < sb->params.injection_fifos; index++) {
        const struct job *job = sb_queue_oldest(&dma->fifo[index].jobs);
        if (job != NULL && job->wait == VALUES && job->packet.address == address &&
            (oldest == NULL || job->packet.fetched < oldest->packet.fetched)) {
            oldest = job;
            dma->loading = &dma->fifo[index];
            dma->load_words = 0;
            dma->load_left = 4 * ((job->packet.count + 1) / 2);
        }
    }
    return oldest != NULL;
}

static void read_values(struct scoreboard *sb, const struct sb_burst *burst) {
    struct sb_dma *dma = sb->dma;
    SB_REQUIRE(burst->words <= dma->load_left, "a load reads past its values, at 0x%" PRIx64,
               burst->address);
    memcpy(&dma->values[dma->load_words], burst->word, sizeof(uint32_t) * burst->words);
    dma->load_words += burst->words;
    dma->load_left -= burst->words;
    dma->load_next = burst->address + 4 * (uint64_t)burst->words;
    if (dma->load_left != 0 && !burst->failed) {
        return;
    }
    struct job *job = sb_queue_oldest(&dma->loading->jobs);
    if (!burst->failed) {
        struct sb_span span = {sb->cycle, sb->cycle + 4 * (uint64_t)sb_sweep_cycles(sb) + 32};
        sb_counters_transfer(sb, SB_LOAD, span, job->packet.first, job->packet.count, dma->values);
        sb_changes_load(sb, &job->packet);
    }
    settle(dma->loading, job, burst->failed ? READ_ERROR : OK);
    dma->loading = NULL;
}

void sb_dma_read(struct scoreboard *sb, const struct sb_burst *burst) {
    struct sb_dma *dma = sb->dma;
    if (dma->blind) {
        return;
    }
    if (dma->loading != NULL ? burst->address == dma->load_next : begin_load(sb, burst->address)) {
        read_values(sb, burst);
    } else if (!read_packet(sb, burst, true) && !read_packet(sb, burst, false)) {
        SB_FAIL("the read at 0x%" PRIx64 " is neither a packet nor a load that is due",
                burst->address);
    }
}

const struct sb_packet *sb_dma_next_copy(const struct scoreboard *sb, unsigned fifo) {
    const struct job *job = first_waiting(&sb->dma->fifo[fifo], RECORD);
    return job != NULL ? &job->packet : NULL;
}

void sb_dma_copy_written(struct scoreboard *sb, unsigned fifo) {
    first_waiting(&sb->dma->fifo[fifo], RECORD)->wait = RESPONSE;
}

void sb_dma_copy_answered(struct scoreboard *sb, unsigned fifo, bool failed) {
    struct fifo *own = &sb->dma->fifo[fifo];
    settle(own, first_waiting(own, RESPONSE), failed ? WRITE_ERROR : OK);
}

static void go_blind(struct scoreboard *sb) {
    if (!sb->dma->blind) {
        sb->dma->blind = true;
        sb_counters_lose_sight(sb);
    }
}

static void ring_doorbell(struct scoreboard *sb, unsigned index, uint16_t count) {
    struct fifo *fifo = &sb->dma->fifo[index];
    fifo->overrun |= (uint16_t)(count - fifo->doorbell) > CODE_ENTRIES;
    fifo->doorbell = count;
    sb->dma->has_work = true;
    if (sb->dma->blind || sb_in_window(sb, next_slot(fifo), SLOT_BYTES)) {
        return;
    }
    if (fifo->overrun) {
        go_blind(sb);
        return;
    }
    while (fifo->fetched != count) {
        fetch(sb, index, NULL);
    }
}

static void switch_fifo(struct scoreboard *sb, struct fifo *fifo, bool enabled) {
    if (enabled && !fifo->enabled) {
        SB_REQUIRE(sb->dma->blind || sb_queue_empty(&fifo->jobs),
                   "a FIFO could be enabled while an earlier packet was under way");
        set_codes(fifo, 1 << NONE);
        fifo->confirmed = fifo->finished;
        fifo->doorbell = fifo->fetched = fifo->done = 0;
        fifo->overrun = fifo->adrift = false;
    } else if (!enabled && !sb_in_window(sb, next_slot(fifo), SLOT_BYTES)) {
        fifo->adrift = true;
        fifo->sure_flags = 0;
    }
    fifo->enabled = enabled;
}

static void write_register(struct scoreboard *sb, unsigned index, uint32_t offset, uint32_t data) {
    struct fifo *fifo = &sb->dma->fifo[index];
    switch (offset) {
    case SONDE_FIFO_DOORBELL:
        ring_doorbell(sb, index, (uint16_t)data);
        break;
    case SONDE_FIFO_CONTROL:
        switch_fifo(sb, fifo, (data & SONDE_FIFO_CONTROL_ENABLE_MASK) != 0);
        break;
    case SONDE_FIFO_FLAGS:
        fifo->sure_flags &= ~data;
        fifo->possible_flags &= fifo->confirmed == fifo->finished ? ~data : UINT32_MAX;
        break;
    case SONDE_FIFO_IRQ_ENABLE:
        fifo->irq_enable = data & SONDE_FIFO_IRQ_ENABLE_MASK_MASK;
        break;
    case SONDE_FIFO_BASE_LO:
    case SONDE_FIFO_BASE_HI:
        sb_write_address(sb, &fifo->base, offset == SONDE_FIFO_BASE_HI, data, SLOT_BYTES);
        break;
    case SONDE_FIFO_SIZE:
        fifo->slots = 1U << (data & SONDE_FIFO_SIZE_LOG2_MASK);
        break;
    default:
        break;
    }
}

static void check_read(struct scoreboard *sb, unsigned index, uint32_t offset, uint32_t data) {
    struct fifo *fifo = &sb->dma->fifo[index];
    if (offset == SONDE_FIFO_DONE) {
        uint16_t unconfirmed = (uint16_t)(fifo->done - data);
        SB_REQUIRE(unconfirmed <= fifo->finished - fifo->confirmed || fifo->adrift,
                   "FIFO %u has %u packets done, but memory has answered for %u", index, data,
                   fifo->done);
        fifo->confirmed = fifo->adrift ? fifo->confirmed : fifo->finished - unconfirmed;
    } else if (offset == SONDE_FIFO_FLAGS) {
        uint32_t sure = fifo->confirmed == fifo->finished ? fifo->sure_flags : 0;
        SB_REQUIRE((data & (DONE | FAILED) & ~fifo->possible_flags) == 0 && (sure & ~data) == 0,
                   "FIFO %u has flags 0x%x, but its packets give 0x%x to 0x%x", index, data, sure,
                   fifo->possible_flags);
    } else if (offset >= SONDE_FIFO_CODE) {
        unsigned entry = (offset - SONDE_FIFO_CODE) / SONDE_FIFO_CODE_STRIDE;
        uint16_t codes = codes_in(fifo, &fifo->entry[entry]);
        SB_REQUIRE(data < CODES && (codes >> data & 1) != 0,
                   "FIFO %u has code %u in entry %u; the possible codes, a bit each, are 0x%x",
                   index, data, entry, codes);
        ++*code_bin(data);
        sb->totals.codes++;
    }
}

void sb_dma_access(struct scoreboard *sb, const struct sb_access *access) {
    unsigned index = (access->address - SONDE_FIFO) / SONDE_FIFO_STRIDE;
    uint32_t offset = access->address % SONDE_FIFO_STRIDE;
    if (access->write) {
        write_register(sb, index, offset, access->data);
    } else if (!sb->dma->blind) {
        check_read(sb, index, offset, access->data);
    }
    if (!sb->dma->blind) {
        sb_sampler_access(sb_sampler_of(sb, index), offset, access);
    }
}

void sb_dma_cycle(struct scoreboard *sb, const struct sonde_outputs *out) {
    struct sb_dma *dma = sb->dma;
    unsigned risen = dma->blind || sb->writing != NULL ? 0 : out->fifo_irq & ~dma->irq;
    dma->irq = out->fifo_irq;
    for (unsigned index = 0; risen >> index != 0; index++) {
        const struct fifo *fifo = &dma->fifo[index];
        uint32_t causes = fifo->possible_flags | ~(uint32_t)(DONE | FAILED);
        SB_REQUIRE((risen >> index & 1) == 0 || (fifo->irq_enable & causes) != 0,
                   "fifo_irq[%u] rose before memory had answered a packet that asks for it", index);
    }
}

void sb_dma_window_changed(struct scoreboard *sb) {
    if (sb->dma->has_work) {
        go_blind(sb);
    }
}

bool sb_dma_is_blind(const struct scoreboard *sb) {
    return sb->dma->blind;
}

static void assume_anything(struct fifo *fifo) {
    sb_queue_clear(&fifo->jobs);
    fifo->fetched = fifo->done = fifo->doorbell;
    fifo->adrift = !fifo->enabled;
    fifo->sure_flags = 0;
    fifo->possible_flags = DONE | FAILED;
    set_codes(fifo, ANY_CODE);
}

void sb_dma_idle(struct scoreboard *sb) {
    struct sb_dma *dma = sb->dma;
    if (!dma->has_work) {
        return;
    }
    for (unsigned index = 0; index < sb->params.injection_fifos; index++) {
        struct fifo *fifo = &dma->fifo[index];
        if (dma->blind) {
            assume_anything(fifo);
        }
        SB_REQUIRE(sb_queue_empty(&fifo->jobs) && (!fifo->enabled || fifo->done == fifo->doorbell),
                   "idle is high, but FIFO %u has not finished packet %u", index, fifo->done);
        fifo->confirmed = fifo->adrift ? fifo->confirmed : fifo->finished;
    }
    sb_records_idle(sb, dma->blind);
    if (dma->blind) {
        sb_counters_regain_sight(sb);
        sb_changes_lose_sight(sb);
    }
    dma->blind = dma->has_work = false;
    dma->loading = NULL;
}

void sb_dma_open(struct scoreboard *sb) {
    sb->dma = sb_allocate(1, sizeof *sb->dma);
    for (unsigned index = 0; index < SB_MAX_FIFOS; index++) {
        struct fifo *fifo = &sb->dma->fifo[index];
        fifo->base = sb_bus_address(sb, 0);
        fifo->slots = 1;
        fifo->jobs = SB_QUEUE_OF(struct job);
        set_codes(fifo, 1 << NONE);
    }
    for (enum code code = NONE; code < CODES; code++) {
        code_bin(code);
    }
    sb_records_open(sb);
    sb_changes_open(sb);
}

void sb_dma_close(struct scoreboard *sb) {
    for (unsigned index = 0; index < SB_MAX_FIFOS; index++) {
        // A clear may have happened whose record will never come.
        struct fifo *fifo = &sb->dma->fifo[index];
        bool may_clear = sb_sampler_may_clear(sb_sampler_of(sb, index));
        while (!sb_queue_empty(&fifo->jobs)) {
            const struct job *job = sb_queue_pop(&fifo->jobs);
            may_clear |= job->wait == RECORD && (job->packet.command & SB_WITH_CLEAR) != 0;
        }
        if (may_clear) {
            go_blind(sb);
        }
        sb_queue_free(&fifo->jobs);
    }
    sb_records_close(sb);
    sb_changes_close(sb);
    free(sb->dma);
}
