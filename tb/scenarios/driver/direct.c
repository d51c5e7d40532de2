// The driver without hooks, which the harness cannot watch. Plain arrays stand in for the hardware
// here; the example SoC runs this path against the RTL.
#include "lab.h"

#include <string.h>

enum { ADDRESS = 0x40000000 };

static uint32_t registers[(1 << 17) / 4];
static uint32_t memory[3 * LAB_PAGE / 4];

static void pretend(void) {
    registers[SONDE_ID / 4] = SONDE_ID_RESET;
    registers[SONDE_VERSION / 4] = SONDE_VERSION_RESET;
    registers[SONDE_FEATURES / 4] = SONDE_FEATURES_FORMAT_2_MASK | SONDE_FEATURES_SET_WINDOW_MASK;
    registers[SONDE_PARAMETER / 4 + SONDE_PARAM_COUNTERS] = 8;
    registers[SONDE_PARAMETER / 4 + SONDE_PARAM_INJECTION_FIFOS] = 2;
    registers[SONDE_PARAMETER / 4 + SONDE_PARAM_AXI_ADDR_WIDTH] = 32;
}

TB_SCENARIO(driver_checks_its_platform_and_the_identity_and_version, .verilator = TB_SMALL) {
    struct sonde sonde;
    struct sonde_platform platform = *tb_platform();
    platform.register_write = NULL;
    CHECK_ERROR(sonde_init(&sonde, &platform), SONDE_ERROR_ARGUMENT);
    platform = *tb_platform();
    platform.memory_read = NULL;
    CHECK_ERROR(sonde_init(&sonde, &platform), SONDE_ERROR_ARGUMENT);
    platform = (struct sonde_platform){0};
    CHECK_ERROR(sonde_init(&sonde, &platform), SONDE_ERROR_ARGUMENT);
    platform.registers = registers;
    CHECK_ERROR(sonde_init(&sonde, &platform), SONDE_ERROR_NO_DEVICE);
    pretend();
    registers[SONDE_VERSION / 4] += 0x20000;
    CHECK_ERROR(sonde_init(&sonde, &platform), SONDE_ERROR_VERSION);
    registers[SONDE_VERSION / 4] = SONDE_VERSION_RESET + 1;
    CHECK_OK(sonde_init(&sonde, &platform));
}

static void open_fifo(struct sonde *sonde, struct sonde_fifo *fifo, void (*barrier)(void *)) {
    struct sonde_layout layout = {.address = ADDRESS, .bytes = sizeof memory, .fifo_slots = 128};
    CHECK_OK(
        sonde_init(sonde, &(struct sonde_platform){.registers = registers, .barrier = barrier}));
    CHECK_OK(sonde_halt(sonde));
    CHECK_OK(sonde_window_set(sonde, ADDRESS, sizeof memory));
    CHECK_ERROR(sonde_region_create(sonde, &layout), SONDE_ERROR_ARGUMENT);
    layout.memory = memory;
    CHECK_OK(sonde_region_create(sonde, &layout));
    CHECK_OK(sonde_fifo_open(fifo, sonde, 1));
}

TB_SCENARIO(direct_inject_fills_its_slot_and_sees_a_full_ring, .verilator = TB_SMALL) {
    struct sonde sonde;
    struct sonde_fifo fifo;
    pretend();
    open_fifo(&sonde, &fifo, NULL);
    CHECK(fifo.page != NULL);
    const uint32_t *ring = &memory[(registers[FIFO_REG(1, BASE_LO) / 4] - ADDRESS) / 4];
    for (uint32_t number = 0; number < 0x10100; number++) {
        struct sonde_packet packet = {{number, ~number, 3 * number, 5 * number}};
        if (number >= 128) {
            CHECK_ERROR(sonde_inject(&fifo, &packet), SONDE_ERROR_FULL);
            CHECK_EQ(ring[(size_t)number % 128 * 8], number - 128);
            registers[FIFO_REG(1, DONE) / 4] = (number - 127) & 0xFFFF;
        }
        CHECK_OK(sonde_inject(&fifo, &packet));
        CHECK(memcmp(&ring[(size_t)number % 128 * 8], packet.word, sizeof packet.word) == 0);
        CHECK_EQ(registers[FIFO_REG(1, DOORBELL) / 4], number + 1);
    }
    // A pointer does not reach past the region.
    CHECK_ERROR(sonde_values_write(&sonde, ADDRESS + sizeof memory, &(uint64_t){0}, 1),
                SONDE_ERROR_BAD_ADDRESS);
}

static uint32_t doorbell_at_barrier;

static void note_doorbell(void *context) {
    (void)context;
    doorbell_at_barrier = registers[FIFO_REG(1, DOORBELL) / 4];
}

TB_SCENARIO(inject_keeps_to_the_barrier_hook, .verilator = TB_SMALL) {
    struct sonde sonde;
    struct sonde_fifo fifo;
    pretend();
    open_fifo(&sonde, &fifo, note_doorbell);
    for (uint32_t number = 0; number < 3; number++) {
        CHECK_OK(sonde_inject(&fifo, &(struct sonde_packet){{0}}));
        CHECK_EQ(doorbell_at_barrier, number);
    }
}
