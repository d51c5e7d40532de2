// sonde_dma: the wires between its parts, its register pages and its outputs.
#include "sonde_model_dma_parts.h"
#include "sonde_regs.h"

// After so many idle cycles every pipeline has settled, and a step would change nothing.
enum { SETTLED = 8 };

struct sonde_model_dma *sonde_model_dma_create(const struct sonde_model_params *params) {
    struct sonde_model_dma *dma = calloc(1, sizeof *dma);
    if (dma == NULL) {
        return NULL;
    }
    dma->counters = params->counters;
    dma->fifos = params->injection_fifos;
    dma->beat_words = params->axi_data_width / 32;
    dma->address_mask = sonde_mask(params->axi_addr_width);
    for (unsigned f = 0; f < dma->fifos; f++) {
        sonde_model_timer_init(&dma->sampler[f].timer, 32, 2);
    }
    if (!sonde_model_fifo_init(&dma->queue, sizeof dma->out.write_data,
                               dma->counters * 2 / dma->beat_words)) {
        sonde_model_dma_destroy(dma);
        return NULL;
    }
    return dma;
}

void sonde_model_dma_destroy(struct sonde_model_dma *dma) {
    if (dma != NULL) {
        sonde_model_fifo_free(&dma->queue);
        free(dma);
    }
}

const struct sonde_model_dma_outputs *sonde_model_dma_outputs(const struct sonde_model_dma *dma) {
    return &dma->out;
}

unsigned sonde_dma_reg_fifo(const struct sonde_model_dma_inputs *in) {
    return 4U * in->reg_addr / SONDE_FIFO_STRIDE;
}

static uint32_t reg_offset(const struct sonde_model_dma_inputs *in) {
    return 4U * in->reg_addr % SONDE_FIFO_STRIDE;
}

static bool names_code(const struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in) {
    return sonde_dma_reg_fifo(in) < dma->fifos &&
           reg_offset(in) - SONDE_FIFO_CODE < SONDE_FIFO_CODE_ELEMENTS * SONDE_FIFO_CODE_STRIDE;
}

// sonde_dma_codes: the completion codes of each FIFO's last 128 packets.
void sonde_dma_codes_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    const struct sonde_dma_codes *q = &now->q.codes;
    struct sonde_dma_codes *d = &dma->q.codes;
    int complete = now->q.engine.complete;
    bool write = complete != SONDE_NOBODY;

    if (write) {
        dma->code_ram[complete][dma->fifo[complete].done_q % SONDE_DMA_CODES] =
            now->q.engine.complete_code;
    }
    d->waiting_q = (in->reg_start && names_code(dma, in)) || (q->waiting_q && write);
    d->read_q = q->waiting_q && !write;
    d->known_q = false;
    if (d->read_q) {
        unsigned f = sonde_dma_reg_fifo(in);
        unsigned entry = in->reg_addr % SONDE_DMA_CODES;
        d->code = dma->code_ram[f][entry];
        d->known_q = dma->fifo[f].lapped_q || entry < dma->fifo[f].done_q;
    }
    d->reg_done = q->read_q;
    d->reg_code = q->known_q ? q->code : SONDE_DMA_NONE;
    if (in->rst) {
        *d = (struct sonde_dma_codes){0};
    }
}

static void step_page(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in) {
    struct sonde_model_reg_page *page = &dma->q.page;
    unsigned f = sonde_dma_reg_fifo(in);
    uint32_t offset = reg_offset(in);
    uint32_t value = 0;
    bool refused = false;
    if (page->active_q && page->selected != SONDE_NOBODY) {
        value = sonde_dma_fifo_value(dma, f, offset);
        refused = in->reg_write && sonde_dma_fifo_refuses(&dma->fifo[f], offset, in->reg_wdata);
    }
    bool mapped = f < dma->fifos && offset <= SONDE_FIFO_SAMPLE_TAIL;
    sonde_model_reg_page_step(page, in->rst, in->reg_start && !names_code(dma, in),
                              mapped ? (int)offset : SONDE_NOBODY, value, refused);
}

static void settle_wires(const struct sonde_model_dma *dma, struct sonde_dma_cycle *now) {
    const struct sonde_model_dma_inputs *in = now->in;
    const struct sonde_dma_engine *engine = &dma->q.engine;
    const struct sonde_dma_record *record = &dma->q.record;

    now->pending = now->due = 0;
    for (unsigned f = 0; f < dma->fifos; f++) {
        const struct sonde_dma_sampler *sampler = &dma->sampler[f];
        now->pending |= dma->fifo[f].pending << f;
        now->due |= (sampler->armed_q && sampler->waiting_q && sampler->room_q) << f;
    }
    now->job = engine->fresh && engine->job_sample ? dma->sampler[engine->job_fifo].job
                                                   : dma->q.fetch.packet;
    // Fetches share the read port with loads, which go first.
    now->fetch_ready = in->read_ready && engine->state_q != SONDE_ENGINE_READ;
    now->fetch_beat = in->beat_valid && !dma->q.load_reads_q;
    now->load_beat = in->beat_valid && dma->q.load_reads_q;
    now->packet_taken = engine->state_q == SONDE_ENGINE_IDLE && engine->arbiter.grant == 0 &&
                        dma->q.fetch.state_q == SONDE_FETCH_READY;
    now->record_start = engine->state_q == SONDE_ENGINE_SWEEP && in->word_next;
    now->written = record->write_valid && in->write_ready;
    now->values_pop =
        record->part_q == SONDE_IN_VALUES && (!record->write_valid || in->write_ready);
}

static void update_outputs(struct sonde_model_dma *dma) {
    const struct sonde_dma_registers *q = &dma->q;
    struct sonde_model_dma_outputs *out = &dma->out;

    out->reg_done = q->page.answer.reg_done || q->codes.reg_done;
    out->reg_error = q->page.answer.reg_error;
    out->reg_rdata = q->page.answer.reg_rdata | q->codes.reg_code;

    out->snap_valid = q->engine.state_q == SONDE_ENGINE_SNAP;
    out->snap_first = q->record.job.first;
    out->snap_count = q->record.job.count;
    out->snap_clear = q->record.job.clear;
    out->snap_load = q->engine.snap_load;
    out->load_word = sonde_dma_values_load_word(dma);

    bool load_valid = q->engine.state_q == SONDE_ENGINE_READ;
    out->read_valid = load_valid || q->fetch.state_q == SONDE_FETCH_REQUEST;
    if (load_valid) {
        out->read_addr = q->engine.addr_q;
        out->read_more = q->engine.more_q;
    } else if (out->read_valid) {
        out->read_addr = sonde_dma_fifo_slot_addr(&dma->fifo[q->fetch.packet_fifo]);
        out->read_more = (uint16_t)(SONDE_WORDS_IN_PACKET / dma->beat_words - 1);
    }

    out->write_valid = q->record.write_valid;
    if (out->write_valid) {
        out->write_addr = q->engine.addr_q;
        out->write_more = q->engine.more_q;
        out->write_tag = sonde_dma_engine_tag(&q->engine);
        out->write_first = q->record.write_first;
        memcpy(out->write_data, q->record.write_data, sizeof out->write_data);
    }

    out->irq = 0;
    for (unsigned f = 0; f < dma->fifos; f++) {
        out->irq |= dma->fifo[f].irq << f;
    }
}

void sonde_model_dma_step(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in) {
    if (in->rst || in->reg_start || in->loaded || !dma->out.idle) {
        dma->quiet_cycles = 0;
    } else if (dma->quiet_cycles == SETTLED) {
        return;
    }
    dma->quiet_cycles++;

    struct sonde_dma_cycle now;
    now.in = in;
    now.q = dma->q;
    settle_wires(dma, &now);
    const struct sonde_dma_engine *engine = &now.q.engine;
    bool idle = engine->state_q == SONDE_ENGINE_IDLE && engine->flying_q == 0 && now.pending == 0;

    // The queue, the FIFOs and the samplers are not copied into `now`, so they step last.
    step_page(dma, in);
    sonde_dma_codes_step(dma, &now);
    sonde_dma_fetch_step(dma, &now);
    sonde_dma_engine_step(dma, &now);
    sonde_dma_record_step(dma, &now);
    sonde_dma_values_step(dma, &now);
    for (unsigned f = 0; f < dma->fifos; f++) {
        bool writes = now.q.page.active_q && in->reg_write && sonde_dma_reg_fifo(in) == f;
        idle = idle && !dma->fifo[f].busy;
        sonde_dma_fifo_step(dma, &now, (int)f, writes ? now.q.page.selected : SONDE_NOBODY);
    }
    if (in->read_ready) {
        dma->q.load_reads_q = engine->state_q == SONDE_ENGINE_READ;
    }
    dma->out.idle = in->rst || idle;
    update_outputs(dma);
}
