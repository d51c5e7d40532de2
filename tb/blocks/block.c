#include "block.h"

#include "sonde_model_common.h"

#include <string.h>

struct sonde_block_outputs expected;

static struct block_port port;
static bool accessing;

static void declare(const char *name, const char *block, const struct tb_signal *signal) {
    if (strcmp(name, block) == 0) {
        tb_declare(signal);
    }
}

void block_describe(const char *name, const struct sonde_model_params *p, struct block_port bus) {
    port = bus;
#define INPUT(...)
#define ARRAY_INPUT(...)
#define OUTPUT(...)
#define PAYLOAD(...)
#define SKIP(...)
#define BLOCK_OUTPUT(block, pin, bits)                                                             \
    declare(name, #block, &(struct tb_signal){TB_FIELD(expected.block, pin), .width = (bits)});
#define BLOCK_PAYLOAD(block, pin, bits, valid)                                                     \
    declare(name, #block,                                                                          \
            &(struct tb_signal){TB_FIELD(expected.block, pin), .width = (bits),                    \
                                TB_WHILE(expected.valid)});
#include "signals.def"
}

void block_compare(const void *rtl) {
    tb_compare(rtl);
    if (tb_now() > 0) {
        CHECK(*port.done ? accessing : !*port.error && *port.rdata == 0);
        accessing = *port.start || (accessing && !*port.done);
    }
}

static uint32_t transact(bool write, uint32_t address, uint32_t data) {
    *port.start = true;
    *port.write = write;
    *port.address = (uint16_t)(address / 4 % (1U << port.address_bits));
    *port.wdata = data;
    tb_wait(1);
    *port.start = false;
    TB_AWAIT(*port.done, 1000);
    CHECK_MSG(!*port.error, "the access to 0x%x was refused", address);
    uint32_t value = *port.rdata;
    // The control port takes this long to turn around.
    tb_wait(2);
    return value;
}

uint32_t block_read(uint32_t address) {
    return transact(false, address, 0);
}

void block_write(uint32_t address, uint32_t data) {
    transact(true, address, data);
}
