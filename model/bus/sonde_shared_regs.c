// sonde_shared_regs: identity, interrupts, time, the window and bus errors.
#include "sonde_model_bus.h"
#include "sonde_regs.h"

enum {
    ATTRIBUTES_MASK = SONDE_DMA_ATTRIBUTES_CACHE_MASK | SONDE_DMA_ATTRIBUTES_PROT_MASK |
                      SONDE_DMA_ATTRIBUTES_QOS_MASK,
    BLOCK_IRQS = SONDE_IRQ_STATUS_BUS_ERROR_MASK | SONDE_IRQ_STATUS_COUNTER_MASK |
                 SONDE_IRQ_STATUS_TRACE_MASK,
};

enum origin { DMA_READ = 1, DMA_WRITE, TRACE_WRITE };

static uint32_t irq_status(const struct sonde_shared_regs *regs,
                           const struct sonde_shared_regs_inputs *in) {
    return (regs->cause_q != SONDE_NO_FAULT ? SONDE_IRQ_STATUS_BUS_ERROR_MASK : 0) |
           (in->counter_irq ? SONDE_IRQ_STATUS_COUNTER_MASK : 0) |
           (in->trace_irq ? SONDE_IRQ_STATUS_TRACE_MASK : 0) |
           (uint32_t)in->fifo_irq << SONDE_IRQ_STATUS_FIFO_LSB;
}

static uint32_t bus_error(const struct sonde_shared_regs *regs) {
    return SONDE_BUS_ERROR_VALID_MASK | (regs->more_q ? SONDE_BUS_ERROR_MORE_MASK : 0) |
           (uint32_t)regs->cause_q << SONDE_BUS_ERROR_CAUSE_LSB |
           (uint32_t)regs->origin_q << SONDE_BUS_ERROR_ORIGIN_LSB;
}

// False if there is no register at `offset`.
static bool read_register(const struct sonde_shared_regs *regs,
                          const struct sonde_model_params *params,
                          const struct sonde_shared_regs_inputs *in, uint32_t offset,
                          uint32_t *value) {
    const struct sonde_bus_settings *settings = &regs->settings;
    bool faulted = regs->cause_q != SONDE_NO_FAULT;
    switch (offset) {
    case SONDE_ID:
        *value = SONDE_ID_RESET;
        return true;
    case SONDE_VERSION:
        *value = SONDE_VERSION_RESET;
        return true;
    case SONDE_RUN_ID:
        *value = settings->run_id;
        return true;
    case SONDE_IRQ_STATUS:
        *value = irq_status(regs, in);
        return true;
    case SONDE_IRQ_ENABLE:
        *value = regs->irq_enable_q;
        return true;
    case SONDE_TIME_LO:
    case SONDE_TIME_HI:
        *value = sonde_half(in->now, offset);
        return true;
    case SONDE_WINDOW_FIRST_LO:
    case SONDE_WINDOW_FIRST_HI:
        *value = sonde_half(settings->window_first << SONDE_PAGE_BITS, offset);
        return true;
    case SONDE_WINDOW_LAST_LO:
    case SONDE_WINDOW_LAST_HI:
        *value = sonde_half(settings->window_last << SONDE_PAGE_BITS, offset);
        return true;
    case SONDE_WINDOW_CONTROL:
        *value = (settings->window_enable ? SONDE_WINDOW_CONTROL_ENABLE_MASK : 0) |
                 (regs->lock_q ? SONDE_WINDOW_CONTROL_LOCK_MASK : 0);
        return true;
    case SONDE_DMA_ATTRIBUTES:
        *value = settings->attributes[SONDE_CLIENT_DMA];
        return true;
    case SONDE_TRACE_ATTRIBUTES:
        *value = settings->attributes[SONDE_CLIENT_TRACE];
        return true;
    case SONDE_BUS_ERROR:
        *value = faulted ? bus_error(regs) : 0;
        return true;
    case SONDE_BUS_ERROR_ADDRESS_LO:
    case SONDE_BUS_ERROR_ADDRESS_HI:
        *value = faulted ? sonde_half(regs->fault_addr_q, offset) : 0;
        return true;
    default:
        break;
    }
#define VALUE_OF(name, field) params->field,
    const unsigned parameters[SONDE_PARAMETER_ELEMENTS] = {SONDE_FOR_EACH_PARAM(VALUE_OF)};
#undef VALUE_OF
    uint32_t index = (offset - SONDE_PARAMETER) / SONDE_PARAMETER_STRIDE;
    *value = index < SONDE_PARAMETER_ELEMENTS ? parameters[index] : 0;
    return index < SONDE_PARAMETER_ELEMENTS;
}

// False if the write is refused.
static bool write_register(struct sonde_shared_regs *regs, const struct sonde_model_params *params,
                           uint32_t offset, uint32_t data) {
    struct sonde_bus_settings *settings = &regs->settings;
    switch (offset) {
    case SONDE_RUN_ID:
        settings->run_id = data;
        break;
    case SONDE_IRQ_ENABLE:
        regs->irq_enable_q =
            data & (BLOCK_IRQS | sonde_mask(params->injection_fifos) << SONDE_IRQ_ENABLE_FIFO_LSB);
        break;
    case SONDE_DMA_ATTRIBUTES:
        settings->attributes[SONDE_CLIENT_DMA] = data & ATTRIBUTES_MASK;
        break;
    case SONDE_TRACE_ATTRIBUTES:
        settings->attributes[SONDE_CLIENT_TRACE] = data & ATTRIBUTES_MASK;
        break;
    case SONDE_WINDOW_FIRST_LO:
    case SONDE_WINDOW_FIRST_HI:
    case SONDE_WINDOW_LAST_LO:
    case SONDE_WINDOW_LAST_HI: {
        if (settings->window_enable || regs->lock_q) {
            return false;
        }
        uint64_t *page =
            offset < SONDE_WINDOW_LAST_LO ? &settings->window_first : &settings->window_last;
        uint64_t addr = sonde_with_half(*page << SONDE_PAGE_BITS, offset, data);
        *page = (addr & sonde_mask(params->axi_addr_width)) >> SONDE_PAGE_BITS;
        break;
    }
    case SONDE_WINDOW_CONTROL:
        if (regs->lock_q) {
            return false;
        }
        settings->window_enable = data & SONDE_WINDOW_CONTROL_ENABLE_MASK;
        regs->lock_q = data & SONDE_WINDOW_CONTROL_LOCK_MASK;
        break;
    case SONDE_BUS_ERROR:
        if (data & SONDE_BUS_ERROR_VALID_MASK) {
            regs->cause_q = SONDE_NO_FAULT;
        }
        break;
    default:
        break;
    }
    return true;
}

// The first fault stays until software clears it.
static void latch(struct sonde_shared_regs *regs, enum sonde_fault cause, enum origin origin,
                  uint64_t addr) {
    if (cause == SONDE_NO_FAULT) {
        return;
    }
    regs->more_q = regs->cause_q != SONDE_NO_FAULT;
    if (!regs->more_q) {
        regs->cause_q = cause;
        regs->origin_q = origin;
        regs->fault_addr_q = addr;
    }
}

void sonde_shared_regs_step(struct sonde_shared_regs *regs, const struct sonde_model_params *params,
                            const struct sonde_shared_regs_inputs *in) {
    const struct sonde_reg_request *request = &in->request;
    regs->irq = (irq_status(regs, in) & regs->irq_enable_q) != 0;

    uint32_t value = 0;
    bool failed = false;
    if (regs->page.active_q) {
        uint32_t offset = (uint32_t)regs->page.selected;
        uint32_t other = 0;
        failed = (!read_register(regs, params, in, offset, &value) &&
                  (request->reg_write || !read_register(regs, params, in, offset ^ 4, &other))) ||
                 (request->reg_write && !write_register(regs, params, offset, request->reg_wdata));
    }
    sonde_model_reg_page_step(&regs->page, in->rst, request->reg_start,
                              (int)(4 * request->reg_addr), value, failed);

    latch(regs, in->read_fault, DMA_READ, in->read_fault_addr);
    latch(regs, in->write_fault, in->write_fault_trace ? TRACE_WRITE : DMA_WRITE,
          in->write_fault_addr);

    if (in->rst) {
        *regs = (struct sonde_shared_regs){
            .page = regs->page,
            .settings.attributes = {SONDE_DMA_ATTRIBUTES_RESET, SONDE_TRACE_ATTRIBUTES_RESET}};
    }
}
