// The top module `sonde`: its time, and the wires between the blocks and the two ports.
#include "sonde_model.h"

#include "sonde_blocks.h"
#include "sonde_model_bus.h"
#include "sonde_skip.h"

enum { EPOCH_LSB = SONDE_ENTRY_TIME_WIDTH, INCR = 1, PAGE_WORDS = (1 << SONDE_PAGE_BITS) / 4 };

struct sonde_timebase {
    uint64_t time_out;
    bool new_epoch, carried_q;
};

struct sonde_model {
    struct sonde_model_params params;
    struct sonde_timebase timebase;
    struct sonde_control_port control_port;
    struct sonde_shared_regs shared_regs;
    struct sonde_bus_read bus_read;
    struct sonde_bus_write bus_write;
    bool bus_was_idle_q, idle;

    // NULL where the parameters remove them.
    struct sonde_model_bank *bank;
    struct sonde_model_dma *dma;
    struct sonde_model_trace *trace;

    struct sonde_model_trace_inputs trace_inputs; // too large to fill afresh in each cycle
    struct sonde_block_outputs blocks;
};

struct sonde_model *sonde_model_create(const struct sonde_model_params *params) {
    if (sonde_model_check_params(params) != NULL) {
        return NULL;
    }
    struct sonde_model *model = calloc(1, sizeof *model);
    if (model == NULL) {
        return NULL;
    }
    model->params = *params;
    model->blocks.dma.idle = model->blocks.trace.idle = true;
    model->blocks.trace.trace_ready = 1;
    model->bus_read.burst = (struct sonde_burst){
        .beat_bits = sonde_clog2(params->axi_data_width / 8), .max_beats = params->axi_max_burst};
    unsigned longest_record =
        SONDE_RECORD_HEAD_BYTES + 8 * params->counters + SONDE_RECORD_TAIL_BYTES;
    bool complete = sonde_bus_write_init(&model->bus_write, model->bus_read.burst,
                                         params->axi_max_outstanding, longest_record);
    if (params->counters > 0) {
        model->bank = sonde_model_bank_create(params);
        model->dma = sonde_model_dma_create(params);
        complete = complete && model->bank != NULL && model->dma != NULL;
    }
    if (params->trace_sources > 0) {
        model->trace = sonde_model_trace_create(params);
        complete = complete && model->trace != NULL;
    }
    if (!complete) {
        sonde_model_destroy(model);
        return NULL;
    }
    return model;
}

void sonde_model_destroy(struct sonde_model *model) {
    if (model != NULL) {
        sonde_model_bank_destroy(model->bank);
        sonde_model_dma_destroy(model->dma);
        if (model->trace != NULL) {
            sonde_model_trace_destroy(model->trace);
        }
        sonde_bus_write_free(&model->bus_write);
        free(model);
    }
}

const struct sonde_block_outputs *sonde_model_blocks(const struct sonde_model *model) {
    return &model->blocks;
}

void sonde_model_outputs(const struct sonde_model *model, struct sonde_outputs *out) {
    const struct sonde_bus_write *write = &model->bus_write;
    const struct sonde_bus_read *read = &model->bus_read;
    const struct sonde_model_trace_outputs *trace =
        model->trace != NULL ? sonde_model_trace_outputs(model->trace) : &model->blocks.trace;

    sonde_control_port_outputs(&model->control_port, out);

    out->m_axi_awid = out->m_axi_arid = 0;
    out->m_axi_awlock = out->m_axi_arlock = false;
    out->m_axi_awsize = out->m_axi_arsize = (uint8_t)write->burst.beat_bits;
    out->m_axi_awburst = out->m_axi_arburst = INCR;

    out->m_axi_awvalid = write->m_axi_awvalid;
    out->m_axi_awaddr = sonde_window_base(&model->params) | write->aw.addr;
    out->m_axi_awlen = write->aw.length;
    out->m_axi_awcache = SONDE_FIELD_OF(write->aw_attributes, SONDE_DMA_ATTRIBUTES_CACHE);
    out->m_axi_awprot = SONDE_FIELD_OF(write->aw_attributes, SONDE_DMA_ATTRIBUTES_PROT);
    out->m_axi_awqos = SONDE_FIELD_OF(write->aw_attributes, SONDE_DMA_ATTRIBUTES_QOS);
    out->m_axi_wvalid = write->w.valid;
    memcpy(out->m_axi_wdata, write->w.data, sizeof out->m_axi_wdata);
    out->m_axi_wstrb = (uint16_t)sonde_mask(model->params.axi_data_width / 8);
    out->m_axi_wlast = write->w.ends_burst;
    out->m_axi_bready = !write->answer.responded_q;

    out->m_axi_arvalid = read->m_axi_arvalid;
    out->m_axi_araddr = sonde_window_base(&model->params) | read->m_axi_araddr;
    out->m_axi_arlen = read->m_axi_arlen;
    out->m_axi_arcache = SONDE_FIELD_OF(read->ar_attributes, SONDE_DMA_ATTRIBUTES_CACHE);
    out->m_axi_arprot = SONDE_FIELD_OF(read->ar_attributes, SONDE_DMA_ATTRIBUTES_PROT);
    out->m_axi_arqos = SONDE_FIELD_OF(read->ar_attributes, SONDE_DMA_ATTRIBUTES_QOS);
    out->m_axi_rready = true;

    out->trace_ready = trace->trace_ready;
    out->trigger_out = trace->trigger_out;
    out->time_out = model->timebase.time_out;
    out->idle = model->idle;
    out->irq = model->shared_regs.irq;
    out->fifo_irq = model->dma != NULL ? sonde_model_dma_outputs(model->dma)->irq : 0;
}

// ---- One cycle. The blocks' outputs are copied first, and each block steps before what it reads.

static uint64_t now(const struct sonde_model *model, const struct sonde_inputs *in) {
    return model->params.external_time != 0 ? in->time_in : model->timebase.time_out;
}

enum block { SHARED, BANK, DMA, TRACE, NONE };

// The block for which an access starts in this cycle.
static enum block addressed(const struct sonde_model *model) {
    const struct sonde_reg_request *request = &model->control_port.request;
    uint32_t address = 4 * request->reg_addr;
    uint32_t page = address >> SONDE_PAGE_BITS;
    if (!request->reg_start) {
        return NONE;
    }
    if (address >= SONDE_COUNTER || page == SONDE_COUNTER_CONTROL >> SONDE_PAGE_BITS) {
        return model->bank != NULL ? BANK : SHARED;
    }
    if (address >= SONDE_FIFO) {
        return model->dma != NULL ? DMA : SHARED;
    }
    return model->trace != NULL && page == SONDE_TRACE_COMMAND >> SONDE_PAGE_BITS ? TRACE : SHARED;
}

static void step_bank(struct sonde_model *model, const struct sonde_inputs *in, bool reg_start) {
    const struct sonde_reg_request *request = &model->control_port.request;
    const struct sonde_model_dma_outputs *dma = &model->blocks.dma;
    const struct sonde_model_bank_inputs inputs = {
        .rst = !in->aresetn,
        .reg_start = reg_start,
        .reg_write = request->reg_write,
        .reg_addr = (uint16_t)request->reg_addr,
        .reg_wdata = request->reg_wdata,
        .event_lines = in->event_lines,
        .freeze = in->freeze,
        .snap_valid = dma->snap_valid,
        .snap_clear = dma->snap_clear,
        .snap_load = dma->snap_load,
        .snap_first = dma->snap_first,
        .snap_count = dma->snap_count,
        .load_word = dma->load_word,
    };
    sonde_model_bank_step(model->bank, &inputs);
}

static void step_dma(struct sonde_model *model, const struct sonde_inputs *in, bool reg_start,
                     bool write_ready) {
    const struct sonde_reg_request *request = &model->control_port.request;
    const struct sonde_bus_settings *settings = &model->shared_regs.settings;
    const struct sonde_model_bank_outputs *bank = &model->blocks.bank;
    const struct sonde_read_beat beat = sonde_bus_read_beat(&model->bus_read, in);
    const struct sonde_bus_answer *answer = &model->bus_write.answer;
    const struct sonde_model_dma_inputs inputs = {
        .rst = !in->aresetn,
        .reg_start = reg_start,
        .reg_write = request->reg_write,
        .reg_addr = request->reg_addr % (SONDE_FIFO_ELEMENTS * PAGE_WORDS),
        .reg_wdata = request->reg_wdata,
        .now = now(model, in),
        .window_enable = settings->window_enable,
        .window_first = settings->window_first,
        .window_last = settings->window_last,
        .snap_ready = bank->snap_ready,
        .snap_taken = bank->snap_taken,
        .word_next = bank->word_next,
        .word_valid = bank->word_valid,
        .loaded = bank->loaded,
        .keep_notes = model->shared_regs.keep_notes,
        .reg_cleared = bank->reg_cleared,
        .reg_loaded = bank->reg_loaded,
        .reg_configured = bank->reg_configured,
        .change_index = bank->change_index,
        .word = bank->word,
        .read_ready = !model->bus_read.busy_q,
        .beat_valid = beat.beat_valid,
        .beat_last = beat.beat_last,
        .beat_error = beat.cause != SONDE_FAULT_CAUSE_NONE,
        .beat_data = {in->m_axi_rdata[0], in->m_axi_rdata[1], in->m_axi_rdata[2],
                      in->m_axi_rdata[3]},
        .write_ready = write_ready,
        .answer_valid = answer->answer_valid[SONDE_CLIENT_DMA],
        .answer_error = answer->answer_error,
        .answer_final = answer->answer_final,
        .answer_tag = answer->answer_tag,
    };
    sonde_model_dma_step(model->dma, &inputs);
}

static void step_trace(struct sonde_model *model, const struct sonde_inputs *in, bool reg_start,
                       bool write_ready) {
    const struct sonde_reg_request *request = &model->control_port.request;
    const struct sonde_bus_answer *answer = &model->bus_write.answer;
    struct sonde_model_trace_inputs *inputs = &model->trace_inputs;

    inputs->rst = !in->aresetn;
    inputs->reg_start = reg_start;
    inputs->reg_write = request->reg_write;
    inputs->reg_addr = request->reg_addr % PAGE_WORDS;
    inputs->reg_wdata = request->reg_wdata;
    inputs->now = now(model, in);
    inputs->new_epoch = model->timebase.new_epoch;
    inputs->format_2 = model->shared_regs.settings.format_2;
    inputs->compress = model->shared_regs.compress;
    inputs->error_in = in->error_in;
    inputs->trigger_in = in->trigger_in;
    inputs->counter_trigger = model->blocks.bank.trigger;
    inputs->write_ready = write_ready;
    inputs->write_settled = sonde_bus_write_settled(&model->bus_write);
    inputs->answer_valid = answer->answer_valid[SONDE_CLIENT_TRACE];
    inputs->answer_final = answer->answer_final;
    inputs->answer_report = answer->answer_tag & 1;
    inputs->answer_end = answer->answer_end;
    inputs->trace_valid = in->trace_valid;
    if (in->trace_valid != 0) {
        size_t words = (size_t)model->params.trace_sources * model->params.trace_payload_words;
        memcpy(inputs->trace_channel, in->trace_channel, sizeof in->trace_channel);
        memcpy(inputs->trace_class, in->trace_class, sizeof in->trace_class);
        memcpy(inputs->trace_id, in->trace_id, sizeof in->trace_id);
        memcpy(inputs->trace_length, in->trace_length, sizeof in->trace_length);
        memcpy(inputs->trace_payload, in->trace_payload, words * sizeof *in->trace_payload);
    }
    sonde_model_trace_step(model->trace, inputs);
}

static void step_master(struct sonde_model *model, const struct sonde_inputs *in) {
    const struct sonde_model_dma_outputs *dma = &model->blocks.dma;
    const struct sonde_model_trace_outputs *trace = &model->blocks.trace;
    const struct sonde_write_request writes[SONDE_CLIENTS] = {
        {.write_valid = dma->write_valid,
         .write_first = dma->write_first,
         .write_tag = dma->write_tag,
         .write_more = dma->write_more,
         .write_addr = dma->write_addr,
         .write_data = dma->write_data},
        {.write_valid = trace->write_valid,
         .write_first = trace->write_first,
         .write_packet = trace->write_packet,
         .write_tag = trace->write_report,
         .write_more = trace->write_more,
         .write_place = trace->write_place,
         .write_addr = trace->write_addr,
         .write_data = trace->write_data},
    };
    const struct sonde_read_request read = {dma->read_valid, dma->read_more, dma->read_addr};

    model->idle = !in->aresetn || (model->bus_was_idle_q && dma->idle && trace->idle);
    model->bus_was_idle_q = !in->aresetn || sonde_bus_write_idle(&model->bus_write);
    sonde_bus_write_step(&model->bus_write, in, &model->shared_regs.settings, writes);
    sonde_bus_read_step(&model->bus_read, in, &model->shared_regs.settings, &read);
}

// The master and the shared page each read the other, so the page's inputs are gathered first.
static void step_ports(struct sonde_model *model, const struct sonde_inputs *in, bool reg_start) {
    const struct sonde_block_outputs *blocks = &model->blocks;
    const struct sonde_reg_answer *shared = &model->shared_regs.page.answer;
    const struct sonde_reg_answer answer = {
        shared->reg_done | blocks->bank.reg_done | blocks->dma.reg_done | blocks->trace.reg_done,
        shared->reg_error | blocks->bank.reg_error | blocks->dma.reg_error |
            blocks->trace.reg_error,
        shared->reg_rdata | blocks->bank.reg_rdata | blocks->dma.reg_rdata |
            blocks->trace.reg_rdata,
    };
    const struct sonde_sent_burst *settled = model->bus_write.answer.bursts.data;
    struct sonde_shared_regs_inputs inputs = {
        .rst = !in->aresetn,
        .request = model->control_port.request,
        .now = model->timebase.time_out,
        .read_fault = model->bus_read.fault,
        .write_fault = model->bus_write.answer.fault,
        .read_fault_addr = model->bus_read.m_axi_araddr,
        .write_fault_addr = settled->addr,
        .write_fault_trace = settled->client == SONDE_CLIENT_TRACE,
        .counter_irq = blocks->bank.irq,
        .trace_irq = blocks->trace.irq,
        .fifo_irq = blocks->dma.irq,
    };
    inputs.request.reg_start = reg_start;

    step_master(model, in);
    sonde_shared_regs_step(&model->shared_regs, &model->params, &inputs);
    sonde_control_port_step(&model->control_port, in, &answer);
}

static void step_timebase(struct sonde_timebase *time, const struct sonde_inputs *in,
                          bool external) {
    if (external) {
        time->new_epoch = in->aresetn && in->time_in >> EPOCH_LSB != time->time_out >> EPOCH_LSB;
        time->time_out = in->time_in;
    } else {
        time->new_epoch = in->aresetn && time->carried_q;
        time->time_out = in->aresetn ? (time->time_out + 1) & sonde_mask(SONDE_TIME_BITS) : 0;
        time->carried_q = in->aresetn && (time->time_out & sonde_mask(EPOCH_LSB)) == 0;
    }
}

void sonde_model_step(struct sonde_model *model, const struct sonde_inputs *in) {
    struct sonde_block_outputs *blocks = &model->blocks;
    enum block starts = addressed(model);
    int write_ready = sonde_bus_write_ready(&model->bus_write, in);

    if (model->bank != NULL) {
        blocks->bank = *sonde_model_bank_outputs(model->bank);
        blocks->dma = *sonde_model_dma_outputs(model->dma);
        blocks->snapping = blocks->bank.snap_taken || blocks->bank.word_valid;
        blocks->loading = blocks->bank.word_valid && blocks->dma.snap_load;
        step_bank(model, in, starts == BANK);
        step_dma(model, in, starts == DMA, write_ready == SONDE_CLIENT_DMA);
    }
    if (model->trace != NULL) {
        blocks->trace = *sonde_model_trace_outputs(model->trace);
        step_trace(model, in, starts == TRACE, write_ready == SONDE_CLIENT_TRACE);
    }
    step_ports(model, in, starts == SHARED);
    step_timebase(&model->timebase, in, model->params.external_time != 0);
}

void sonde_model_skip(struct sonde_model *model, enum sonde_count count, uint64_t amount) {
    if (count == SONDE_COUNT_TIME && model->params.external_time == 0) {
        model->timebase.time_out =
            (model->timebase.time_out + amount) & sonde_mask(SONDE_TIME_BITS);
    }
    if (model->dma != NULL) {
        sonde_model_bank_skip(model->bank, count, amount);
        sonde_model_dma_skip(model->dma, count, amount);
    }
    if (model->trace != NULL) {
        sonde_model_trace_skip(model->trace, count, amount);
    }
}
