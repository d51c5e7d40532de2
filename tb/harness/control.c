// The AXI4-Lite master. Each channel works through the queue of its direction at its own pace.
#include "tb_parts.h"

enum { QUEUE = 32, ADDRESS_MASK = 0x1FFFF };

struct request {
    struct tb_access *access;
    struct tb_access_delays left;
    bool response_seen, done;
};

// The counts are of requests queued, and of those that have finished on each channel.
struct queue {
    struct request *request[QUEUE];
    unsigned queued, addressed, data_sent, answered;
};

static struct queue reads, writes;
static unsigned max_delay = 4;

void tb_control_max_delay(unsigned cycles) {
    max_delay = cycles;
}

static unsigned random_delay(void) {
    return tb_chance(1, 2) ? 0 : tb_between(0, max_delay);
}

static bool is_done(void *request) {
    return ((struct request *)request)->done;
}

void tb_access(struct tb_access *access) {
    CHECK_MSG(access->address <= ADDRESS_MASK, "0x%x is beyond the control port", access->address);
    struct request request = {.access = access};
    if (access->delays != NULL) {
        request.left = *access->delays;
    } else {
        request.left.address = random_delay();
        request.left.data = random_delay();
        request.left.response = random_delay();
    }
    struct queue *queue = access->write ? &writes : &reads;
    queue->request[queue->queued++ % QUEUE] = &request;
    tb_wait_for(is_done, &request);
}

enum tb_response tb_try_read(uint32_t address, uint32_t *data) {
    struct tb_access access = {.address = address};
    tb_access(&access);
    *data = access.data;
    return access.response;
}

enum tb_response tb_try_write(uint32_t address, uint32_t data) {
    struct tb_access access = {.write = true, .address = address, .data = data, .strobes = 0xF};
    tb_access(&access);
    return access.response;
}

uint32_t tb_read(uint32_t address) {
    uint32_t data;
    CHECK_MSG(tb_try_read(address, &data) == TB_OKAY, "a read of 0x%x was refused", address);
    return data;
}

void tb_write(uint32_t address, uint32_t data) {
    CHECK_MSG(tb_try_write(address, data) == TB_OKAY, "a write of 0x%x to 0x%x was refused", data,
              address);
}

static struct request *at(const struct queue *queue, unsigned count) {
    return count != queue->queued ? queue->request[count % QUEUE] : NULL;
}

static void see_request(struct queue *queue, unsigned *count, bool handshake) {
    if (handshake) {
        at(queue, (*count)++)->access->requested = tb_now();
    }
}

static void see_response(struct queue *queue, bool ready, unsigned response, uint32_t data) {
    struct request *request = at(queue, queue->answered);
    CHECK_MSG(request != NULL, "the control port answered no request");
    if (!request->response_seen) {
        request->response_seen = true;
        request->access->answered = tb_now();
    }
    if (ready) {
        request->access->response = (enum tb_response)response;
        request->access->data = request->access->write ? request->access->data : data;
        request->done = true;
        queue->answered++;
    } else if (request->left.response > 0) {
        request->left.response--;
    }
}

void tb_control_see(const struct tb_pins *pins) {
    const struct sonde_inputs *in = pins->in;
    const struct sonde_outputs *out = pins->out;
    see_request(&writes, &writes.addressed, in->s_axil_awvalid && out->s_axil_awready);
    see_request(&writes, &writes.data_sent, in->s_axil_wvalid && out->s_axil_wready);
    see_request(&reads, &reads.addressed, in->s_axil_arvalid && out->s_axil_arready);
    if (out->s_axil_bvalid) {
        see_response(&writes, in->s_axil_bready, out->s_axil_bresp, 0);
    }
    if (out->s_axil_rvalid) {
        see_response(&reads, in->s_axil_rready, out->s_axil_rresp, out->s_axil_rdata);
    }
}

static bool delay_is_over(unsigned *left) {
    if (*left == 0) {
        return true;
    }
    --*left;
    return false;
}

// A channel's pins get junk when its valid falls, so that nothing can rely on their being held.
static void drive_address(const struct queue *queue, bool *valid, uint32_t *address,
                          uint8_t *prot) {
    struct request *request = at(queue, queue->addressed);
    bool was_valid = *valid;
    *valid = request != NULL && delay_is_over(&request->left.address);
    if (*valid) {
        *address = request->access->address;
        *prot = queue->addressed & 7;
    } else if (was_valid) {
        *address = tb_below(ADDRESS_MASK + 1);
    }
}

static void drive_data(struct sonde_inputs *in) {
    struct request *request = at(&writes, writes.data_sent);
    bool was_valid = in->s_axil_wvalid;
    in->s_axil_wvalid = request != NULL && delay_is_over(&request->left.data);
    if (in->s_axil_wvalid) {
        in->s_axil_wdata = request->access->data;
        in->s_axil_wstrb = request->access->strobes & 0xF;
    } else if (was_valid) {
        in->s_axil_wdata = (uint32_t)tb_random();
        in->s_axil_wstrb = (uint8_t)tb_below(16);
    }
}

static bool ready_for_response(const struct queue *queue) {
    const struct request *request = at(queue, queue->answered);
    return request == NULL || request->left.response == 0;
}

void tb_control_drive(struct sonde_inputs *in) {
    drive_address(&writes, &in->s_axil_awvalid, &in->s_axil_awaddr, &in->s_axil_awprot);
    drive_address(&reads, &in->s_axil_arvalid, &in->s_axil_araddr, &in->s_axil_arprot);
    drive_data(in);
    in->s_axil_bready = ready_for_response(&writes);
    in->s_axil_rready = ready_for_response(&reads);
}

void tb_control_reset(struct sonde_inputs *in) {
    reads = writes = (struct queue){0};
    in->s_axil_awvalid = in->s_axil_wvalid = in->s_axil_arvalid = false;
}
