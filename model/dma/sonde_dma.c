// sonde_dma and sonde_dma_regs: the order of the parts' steps, the register bus and the outputs.
#include "sonde_model_dma_parts.h"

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
    dma->address_mask = sonde_mask(sonde_address_bits(params));
    dma->window_base = sonde_window_base(params);
    dma->has_loads = !params->plain_counters;
    dma->record.word = calloc(sonde_dma_record_words(dma->counters), sizeof *dma->record.word);
    if (dma->record.word == NULL) {
        sonde_model_dma_destroy(dma);
        return NULL;
    }
    return dma;
}

void sonde_model_dma_destroy(struct sonde_model_dma *dma) {
    if (dma != NULL) {
        free(dma->record.word);
        free(dma);
    }
}

const struct sonde_model_dma_outputs *sonde_model_dma_outputs(const struct sonde_model_dma *dma) {
    return &dma->out;
}

static void reset(struct sonde_model_dma *dma) {
    *dma = (struct sonde_model_dma){.counters = dma->counters,
                                    .fifos = dma->fifos,
                                    .beat_words = dma->beat_words,
                                    .address_mask = dma->address_mask,
                                    .window_base = dma->window_base,
                                    .has_loads = dma->has_loads,
                                    .record.word = dma->record.word,
                                    .page.selected = SONDE_NOBODY,
                                    .fetch.arbiter.grant = SONDE_NOBODY,
                                    .engine.arbiter.grant = SONDE_NOBODY,
                                    .out.idle = true};
}

// ---- The register bus

static unsigned reg_fifo(const struct sonde_model_dma_inputs *in) {
    return 4U * in->reg_addr / SONDE_FIFO_STRIDE;
}

static uint32_t reg_offset(const struct sonde_model_dma_inputs *in) {
    return 4U * in->reg_addr % SONDE_FIFO_STRIDE;
}

static unsigned reg_code_entry(const struct sonde_model_dma_inputs *in) {
    return (reg_offset(in) - SONDE_FIFO_CODE) / SONDE_FIFO_CODE_STRIDE;
}

// An access to a code waits while one is written.
static void step_code_read(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in,
                           bool starts) {
    struct sonde_dma_code_read *read = &dma->code_read;
    bool writing = dma->engine.completion.valid && !dma->engine.completion.sample;

    read->done = read->found;
    read->answer = read->found ? read->code : 0;
    read->found = read->waiting && !writing;
    if (read->found) {
        read->code = dma->fifo[reg_fifo(in)].code[reg_code_entry(in)];
    }
    read->waiting = starts || (read->waiting && writing);
}

// Returns the offset of the register that is written in this cycle, or SONDE_NOBODY.
static int step_registers(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in) {
    unsigned f = reg_fifo(in);
    uint32_t offset = reg_offset(in);
    bool is_code = f < dma->fifos && reg_code_entry(in) < SONDE_FIFO_CODE_ELEMENTS;
    bool selected = dma->page.selected != SONDE_NOBODY;
    bool writes = selected && in->reg_write;
    bool refused = writes && sonde_dma_fifo_refuses(&dma->fifo[f], offset, in->reg_wdata);
    uint32_t mapped = f < dma->fifos ? SONDE_FIFO_MAPPED : 0;

    step_code_read(dma, in, in->reg_start && is_code);
    sonde_model_reg_page_step(&dma->page, false, in->reg_start && !is_code,
                              sonde_model_reg_page_decode(mapped, offset, in->reg_write),
                              selected ? sonde_dma_fifo_value(dma, f, offset) : 0, refused);

    dma->out.reg_done = dma->page.answer.reg_done || dma->code_read.done;
    dma->out.reg_error = dma->page.answer.reg_error;
    dma->out.reg_rdata = dma->page.answer.reg_rdata | dma->code_read.answer;
    return writes && !refused ? (int)offset : SONDE_NOBODY;
}

// ---- One cycle

static struct sonde_dma_cycle begin_cycle(const struct sonde_model_dma *dma,
                                          const struct sonde_model_dma_inputs *in) {
    const struct sonde_dma_engine *engine = &dma->engine;
    struct sonde_dma_cycle now = {
        .in = in,
        .engine = *engine,
        .fetching = dma->fetch.state == SONDE_FETCH_REQUEST ? dma->fetch.fifo : SONDE_NOBODY,
        // Fetches share the read port with loads, which go first.
        .fetch_ready = in->read_ready && engine->state != SONDE_ENGINE_READ,
        .packet_valid = dma->fetch.state == SONDE_FETCH_READY,
        .beat_written = dma->out.write_valid && in->write_ready,
        .fields_read = dma->record.until_fields == 1,
        .number_read = engine->state == SONDE_ENGINE_EMIT &&
                       dma->record.bank_words == sonde_dma_value_words(engine->job.count),
    };
    now.packet_taken = (now.fields_read && !engine->owner.sample) ||
                       (engine->job_starts && engine->state == SONDE_ENGINE_DRAIN);
    for (unsigned f = 0; f < dma->fifos; f++) {
        const struct sonde_dma_sampler *sampler = &dma->sampler[f];
        now.pending |= dma->fifo[f].pending << f;
        now.due |= (sampler->armed && sampler->tick_waits && sampler->has_room) << f;
    }
    return now;
}

static void update_outputs(struct sonde_model_dma *dma) {
    const struct sonde_dma_engine *engine = &dma->engine;
    struct sonde_model_dma_outputs *out = &dma->out;

    out->snap_valid = engine->state == SONDE_ENGINE_SNAP;
    out->snap_first = engine->job.first;
    out->snap_count = engine->job.count;
    out->snap_clear = engine->job.clear;
    out->snap_load = engine->loads;
    out->load_word = sonde_dma_record_load_word(dma);

    sonde_dma_record_offer(dma);
    out->write_addr = (engine->job.addr + 4 * (uint64_t)engine->words_moved) & dma->address_mask;
    out->write_more = (uint16_t)sonde_dma_engine_more(dma);
    out->write_tag = sonde_dma_engine_tag(engine);

    out->read_valid = true;
    if (engine->state == SONDE_ENGINE_READ) {
        out->read_addr = out->write_addr;
        out->read_more = out->write_more;
    } else if (dma->fetch.state == SONDE_FETCH_REQUEST) {
        out->read_addr = sonde_dma_fifo_slot_addr(&dma->fifo[dma->fetch.fifo]);
        out->read_more = (uint16_t)(SONDE_INJECTION_WORDS / dma->beat_words - 1);
    } else {
        out->read_valid = false;
    }

    out->irq = 0;
    for (unsigned f = 0; f < dma->fifos; f++) {
        out->irq |= dma->fifo[f].irq << f;
    }
}

static bool is_asleep(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in) {
    bool stirred = in->reg_start || in->loaded || in->reg_configured || !dma->out.idle;
    dma->quiet_cycles = stirred ? 0 : dma->quiet_cycles + (dma->quiet_cycles < SETTLED);
    return dma->quiet_cycles == SETTLED;
}

void sonde_model_dma_step(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in) {
    if (in->rst) {
        reset(dma);
        return;
    }
    if (!is_asleep(dma, in)) {
        const struct sonde_dma_cycle now = begin_cycle(dma, in);
        int written = step_registers(dma, in);

        dma->out.idle = now.engine.state == SONDE_ENGINE_IDLE && now.engine.in_flight == 0;
        sonde_dma_record_step(dma, &now);
        sonde_dma_changes_step(dma, &now);
        sonde_dma_engine_step(dma, &now);
        sonde_dma_fetch_step(dma, &now);
        for (unsigned f = 0; f < dma->fifos; f++) {
            dma->out.idle = dma->out.idle && !dma->fifo[f].busy && !dma->fifo[f].pending;
            sonde_dma_fifo_step(dma, &now, f, f == reg_fifo(in) ? written : SONDE_NOBODY);
        }
        update_outputs(dma);
    }
    if (!in->keep_notes) {
        dma->changes = (struct sonde_dma_changes){0};
    }
}
