#include "axil_target.h"

#include "tb_bench.h"
#include "tb_check.h"
#include "tb_random.h"

enum { QUEUE = 8 };

struct channel {
    bool taken, waiting;
};

static struct sonde_axil_inputs *in;
static struct sonde_axil_outputs *out;
static bool always_prompt;

static struct {
    struct access queue[QUEUE];
    unsigned announced, served;
    struct channel aw, w, ar;
    bool responding;
    // A legal slave may wait for both valids of a write before it raises either ready.
    bool wants_both;
} target;

struct access random_access(void) {
    return (struct access){
        .write = tb_chance(1, 2),
        .prot = (uint8_t)tb_below(8),
        .strobes = (uint8_t)tb_below(16),
        .address = tb_below(1U << 17),
        .wdata = (uint32_t)tb_random(),
    };
}

#define PORT(owner, port)                                                                          \
    .name = "m_axil_" #port, .field = &(owner)->port, .field_bytes = sizeof(owner)->port
#define INPUT(port, bits)                                                                          \
    tb_declare(&(struct tb_signal){PORT(in, port), .input = true, .width = (bits)})
#define OUTPUT(port, ...) tb_declare(&(struct tb_signal){PORT(out, port), .width = __VA_ARGS__})

void target_describe(struct sonde_axil_inputs *inputs, struct sonde_axil_outputs *outputs) {
    in = inputs;
    out = outputs;
    OUTPUT(awvalid, 1);
    OUTPUT(awaddr, 17, TB_WHILE(out->awvalid));
    OUTPUT(awprot, 3, TB_WHILE(out->awvalid));
    INPUT(awready, 1);
    OUTPUT(wvalid, 1);
    OUTPUT(wdata, 32, TB_WHILE(out->wvalid));
    OUTPUT(wstrb, 4, TB_WHILE(out->wvalid));
    INPUT(wready, 1);
    INPUT(bvalid, 1);
    INPUT(bresp, 2);
    OUTPUT(bready, 1);
    OUTPUT(arvalid, 1);
    OUTPUT(araddr, 17, TB_WHILE(out->arvalid));
    OUTPUT(arprot, 3, TB_WHILE(out->arvalid));
    INPUT(arready, 1);
    INPUT(rvalid, 1);
    INPUT(rdata, 32);
    INPUT(rresp, 2);
    OUTPUT(rready, 1);
}

void target_set_prompt(bool prompt) {
    always_prompt = prompt;
}

const struct access *target_announce(const struct access *access) {
    CHECK(target.announced - target.served < QUEUE / 2);
    struct access *record = &target.queue[target.announced++ % QUEUE];
    *record = *access;
    return record;
}

bool target_served_all(void) {
    return target.served == target.announced;
}

// Returns valid, so that the caller checks the payload in every cycle in which it must be stable.
static bool watch(struct channel *channel, const char *name, bool valid, bool ready) {
    CHECK_MSG(valid || !channel->waiting, "%svalid fell before %sready", name, name);
    CHECK_MSG(!valid || (!channel->taken && !target_served_all()),
              "%svalid is high for an access that the master did not make", name);
    channel->waiting = valid && !ready;
    channel->taken |= valid && ready;
    return valid;
}

static void end_access(void) {
    target.aw = target.w = target.ar = (struct channel){0};
    target.responding = false;
    target.wants_both = tb_chance(1, 4);
}

void target_check(bool aresetn) {
    if (!aresetn) {
        target.served = target.announced;
        end_access();
        return;
    }
    struct access *access = &target.queue[target.served % QUEUE];
    if (watch(&target.aw, "aw", out->awvalid, in->awready)) {
        CHECK(access->write);
        CHECK_EQ(out->awaddr, access->address);
        CHECK_EQ(out->awprot, access->prot);
    }
    if (watch(&target.w, "w", out->wvalid, in->wready)) {
        CHECK(access->write);
        CHECK_EQ(out->wdata, access->wdata);
        CHECK_EQ(out->wstrb, access->strobes);
    }
    if (watch(&target.ar, "ar", out->arvalid, in->arready)) {
        CHECK(!access->write);
        CHECK_EQ(out->araddr, access->address);
        CHECK_EQ(out->arprot, access->prot);
    }
    if ((in->bvalid && out->bready) || (in->rvalid && out->rready)) {
        access->answered = true;
        access->failed = (access->write ? in->bresp : in->rresp) != 0;
        access->rdata = in->rdata;
        target.served++;
        end_access();
    }
}

static bool willing(void) {
    return always_prompt || tb_chance(1, 3);
}

static uint8_t random_response(void) {
    return tb_chance(1, 4) ? (uint8_t)tb_between(2, 3) : 0;
}

void target_drive(void) {
    bool both = (target.aw.waiting || target.aw.taken) && (target.w.waiting || target.w.taken);
    bool may_write = always_prompt || both || !target.wants_both;
    in->awready = may_write && willing();
    in->wready = may_write && willing();
    in->arready = willing();
    if (target.responding) {
        return;
    }
    // The response fields hold noise while they are not valid.
    in->bresp = random_response();
    in->rresp = random_response();
    in->rdata = (uint32_t)tb_random();
    in->bvalid = target.aw.taken && target.w.taken && willing();
    in->rvalid = target.ar.taken && willing();
    target.responding = in->bvalid || in->rvalid;
}

void check_answer(const struct access *access, bool failed, uint32_t rdata) {
    CHECK_MSG(access->answered, "the master had its answer before the slave gave it");
    CHECK_EQ(failed, access->failed);
    if (!access->write) {
        CHECK_EQ(rdata, access->rdata);
    }
    TB_COVER("%s.%s", access->write ? "write" : "read", failed ? "error" : "okay");
}
