// Software that injects packets, sound and malformed, and looks after the samplers.
#include "actors.h"
#include "episode.h"

#include <string.h>

enum { COPY = 1, LOAD, SAMPLE };
enum { SLOT_BYTES = 32 };

struct packet {
    uint32_t command, first, count;
    uint64_t address;
    uint32_t period, records, slots;
};

static uint64_t any_slot(unsigned area) {
    return sonde_area_slot(&episode.area[area], tb_below(episode.area[area].slots));
}

static uint64_t values_to_load(unsigned count) {
    if (tb_chance(1, 3)) {
        return any_slot(COPY_AREA) + SONDE_VALUES_OFFSET;
    }
    uint64_t address = any_slot(VALUE_AREA) + SONDE_VALUES_OFFSET;
    uint64_t *values = tb_memory_at(address, sizeof *values * count);
    for (unsigned i = 0; i < count; i++) {
        values[i] = random_counter_value();
    }
    return address;
}

static struct packet sound_packet(unsigned fifo) {
    unsigned counters = tb_params()->counters;
    const struct sonde_area *ring = &episode.area[FIRST_SAMPLE_AREA + fifo];
    unsigned operation = tb_chance(1, 2) ? COPY : tb_between(COPY, SAMPLE);
    struct packet packet = {
        .command = ((uint32_t)tb_random() & (0xFFFF0000 | SONDE_WITH_IRQ | SONDE_WITH_OVERWRITE)) |
                   (tb_chance(1, 5) ? SONDE_WITH_CLEAR : 0) | operation,
        .count = operation == SAMPLE ? ring->counters : random_scale(counters),
        .period = 1 + random_scale(20 * counters + 200),
        .records = tb_chance(1, 3) ? 0 : random_scale(40),
        .slots = ring->slots,
    };
    packet.first = tb_below(counters - packet.count + 1);
    if (operation == SAMPLE) {
        packet.address = ring->address;
        return packet;
    }
    // As in a context switch, many copies and loads are of the same counters.
    if (tb_chance(1, 2)) {
        packet.first = episode.first_counter;
        packet.count = episode.counters;
    }
    packet.address = operation == COPY ? any_slot(COPY_AREA) : values_to_load(packet.count);
    packet.period = (uint32_t)tb_random() & 3;
    packet.slots = (uint32_t)tb_random();
    return packet;
}

static uint64_t address_astray(uint64_t address) {
    unsigned lowest_far_bit = tb_params()->fixed_window_pages != 0 ? tb_address_bits() : 24;
    switch (tb_below(3)) {
    case 0:
        return episode.layout.address - (uint64_t)16 * random_scale(1000);
    case 1:
        return episode.layout.address + episode.layout.bytes +
               (uint64_t)16 * (random_scale(1000) - 1);
    default:
        return address ^ UINT64_C(1) << tb_between(lowest_far_bit, 63);
    }
}

// A flipped bit can bring back an address that was outside already.
uint64_t address_outside(uint64_t address) {
    do {
        address = address_astray(address);
    } while (address - episode.layout.address < episode.layout.bytes);
    return address;
}

static void spoil(struct packet *packet) {
    unsigned counters = tb_params()->counters;
    switch (tb_below(7)) {
    case 0:
        packet->command |= 1U << (tb_chance(1, 2) ? tb_between(2, 7) : tb_between(11, 15));
        break;
    case 1:
        packet->command &= ~0xFFU;
        break;
    case 2:
        packet->count = tb_chance(1, 3) ? 0 : counters - packet->first + random_scale(60000);
        break;
    case 3:
        packet->address |= 1U << tb_below(4);
        break;
    case 4:
        packet->period = tb_below(2);
        break;
    case 5:
        packet->slots = tb_chance(1, 2) ? 0 : packet->slots | 1U << tb_between(16, 31);
        break;
    default:
        packet->address = address_outside(packet->address);
        break;
    }
}

static void inject(struct sonde_fifo *fifo, bool sloppy) {
    struct packet p = sound_packet(fifo->index);
    while (tb_chance(sloppy ? 4 : 1, 12)) {
        spoil(&p);
    }
    uint32_t word[8] = {p.command,
                        p.first | p.count << 16,
                        (uint32_t)p.address,
                        (uint32_t)(p.address >> 32),
                        p.period,
                        p.records,
                        p.slots};
    enum sonde_error error = sonde_inject_words(fifo, word, 8);
    CHECK(error == SONDE_OK || error == SONDE_ERROR_FULL || episode.nonsense);
}

static void look_at_codes(unsigned fifo) {
    uint32_t done = tb_read(fifo_register(fifo, SONDE_FIFO_DONE));
    for (uint32_t back = 0; back < 4; back++) {
        uint32_t entry = (done - back) % SONDE_FIFO_CODE_ELEMENTS;
        tb_read(fifo_register(fifo, SONDE_FIFO_CODE + entry * SONDE_FIFO_CODE_STRIDE));
    }
}

// Enabling is refused until the packets under way have completed.
static void restart(struct sonde_fifo *fifo) {
    uint32_t control = fifo_register(fifo->index, SONDE_FIFO_CONTROL);
    tb_write(control, 0);
    while (episode_goes_on() && tb_try_write(control, 1) != TB_OKAY) {
        episode_pause(random_scale(200));
    }
    fifo->submitted = 0;
}

static void write_nonsense(struct sonde_fifo *fifo) {
    unsigned index = fifo->index;
    switch (tb_below(3)) {
    case 0:
        tb_write(fifo_register(index, SONDE_FIFO_DOORBELL), random_scale(UINT32_MAX));
        break;
    case 1:
        tb_write(fifo_register(index, SONDE_FIFO_SAMPLE_TAIL), random_scale(UINT32_MAX));
        break;
    default:
        tb_write(fifo_register(index, SONDE_FIFO_CONTROL), 0);
        episode_pause(random_scale(500));
        if (tb_try_write(fifo_register(index, SONDE_FIFO_BASE_LO),
                         (uint32_t)episode.layout.address - random_scale(100000)) == TB_OKAY) {
            tb_write(fifo_register(index, SONDE_FIFO_SIZE), (uint32_t)tb_random());
        }
        restart(fifo);
        break;
    }
}

void injector_core(void *context) {
    struct sonde_fifo *fifo = context;
    unsigned index = fifo->index;
    // A runaway doorbell must not find an earlier episode's packets, which may aim at the trace
    // ring.
    uint64_t ring_bytes = (uint64_t)SLOT_BYTES * episode.layout.fifo_slots;
    memset(tb_memory_at(fifo->address, ring_bytes), 0, ring_bytes);
    bool sloppy = tb_chance(1, 3);
    unsigned pace = (8 << tb_below(7)) * episode.fifos;
    for (; episode_goes_on(); episode_pause(random_scale(pace))) {
        unsigned choice = tb_below(40);
        if (choice == 0) {
            restart(fifo);
        } else if (choice == 1) {
            tb_write(fifo_register(index, SONDE_FIFO_IRQ_ENABLE), (uint32_t)tb_random());
        } else if (choice < 6) {
            sonde_fifo_take_flags(fifo);
        } else if (choice < 16) {
            look_at_codes(index);
        } else if (choice == 16 && episode.nonsense) {
            write_nonsense(fifo);
        } else {
            inject(fifo, sloppy);
        }
    }
}

void samplers_core(void *unused) {
    (void)unused;
    for (unsigned pace = 64 << tb_below(6); episode_goes_on(); episode_pause(random_scale(pace))) {
        unsigned fifo = tb_below(episode.fifos);
        tb_read(fifo_register(fifo, SONDE_FIFO_STATUS));
        if (tb_chance(1, 10)) {
            tb_write(fifo_register(fifo, SONDE_FIFO_SAMPLE_STOP), tb_below(4) != 0);
        } else {
            uint32_t head = tb_read(fifo_register(fifo, SONDE_FIFO_SAMPLE_HEAD));
            tb_write(fifo_register(fifo, SONDE_FIFO_SAMPLE_TAIL), head);
        }
    }
}
