// sonde_bus_answer: remembers each write burst until its response, and tells its client.
#include "sonde_model_bus.h"

void sonde_bus_answer_step(struct sonde_bus_answer *answer, const struct sonde_inputs *in,
                           const struct sonde_sent_burst *burst, bool swallowing) {
    const struct sonde_sent_burst *head = answer->bursts.data;
    bool rst = !in->aresetn;
    bool pop = answer->pop_q;

    // The head is settled in one cycle and popped in the next, in which `fault` names its address.
    bool settle =
        !rst && answer->bursts.valid && !pop && (head->refused ? !swallowing : answer->responded_q);
    answer->pop_q = settle;
    answer->fault = SONDE_FAULT_CAUSE_NONE;
    answer->answer_valid[SONDE_CLIENT_DMA] = answer->answer_valid[SONDE_CLIENT_TRACE] = false;
    if (settle) {
        answer->fault =
            head->refused ? SONDE_FAULT_CAUSE_WINDOW : sonde_fault_of(answer->response_q);
        answer->answer_valid[head->client] = true;
        answer->answer_error = answer->fault != SONDE_FAULT_CAUSE_NONE;
        answer->answer_final = head->final;
        answer->answer_tag = head->tag;
        answer->answer_end = (uint16_t)((head->addr & sonde_mask(SONDE_PAGE_BITS)) +
                                        ((head->length + 1U) << answer->beat_bits));
    }

    if (!answer->responded_q) {
        answer->responded_q = in->m_axi_bvalid;
        answer->response_q = in->m_axi_bresp;
    } else if (settle && !head->refused) {
        answer->responded_q = false;
    }

    answer->count_q = answer->count_q + (burst != NULL) - pop;
    sonde_model_fifo_step(&answer->bursts, rst, burst, pop);
    if (rst) {
        answer->count_q = 0;
        answer->responded_q = false;
    }
}
