#include "latency_account.h"

#include "tb_bench.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"

#include <string.h>

enum { OKAY = 0, SLVERR = 2, ALL_BYTES = 15, MOST_LINES = 32, HANG_HISTORY = 1 << 16 };
enum { CONTROL = 0xC, HANG = 0x10, LONGEST = 0x14, FIRST_LO = 0x18, PAGE_BYTES = 0x28 };
enum { READS = 1, WRITES = 2, TOGETHER = 4 };

static bool *running;
static struct sonde_latency_page_inputs *page;
static struct sonde_latency_outputs *out;
static unsigned bins, latency_bits;

void latency_describe(bool *aresetn, struct sonde_latency_page_inputs *in,
                      struct sonde_latency_outputs *outputs) {
    running = aresetn;
    page = in;
    out = outputs;
    bins = tb_parameter("BINS");
    latency_bits = tb_parameter("LATENCY_BITS");
    TB_INPUT(*in, s_axil_awaddr, 8);
    TB_INPUT(*in, s_axil_awvalid, 1);
    TB_INPUT(*in, s_axil_wdata, 32);
    TB_INPUT(*in, s_axil_wstrb, 4);
    TB_INPUT(*in, s_axil_wvalid, 1);
    TB_INPUT(*in, s_axil_bready, 1);
    TB_INPUT(*in, s_axil_araddr, 8);
    TB_INPUT(*in, s_axil_arvalid, 1);
    TB_INPUT(*in, s_axil_rready, 1);
    TB_OUTPUT(*out, s_axil_awready, 1);
    TB_OUTPUT(*out, s_axil_wready, 1);
    TB_OUTPUT(*out, s_axil_bvalid, 1);
    TB_OUTPUT(*out, s_axil_bresp, 2, TB_WHILE(out->s_axil_bvalid));
    TB_OUTPUT(*out, s_axil_arready, 1);
    TB_OUTPUT(*out, s_axil_rvalid, 1);
    TB_OUTPUT(*out, s_axil_rresp, 2, TB_WHILE(out->s_axil_rvalid));
    TB_OUTPUT(*out, s_axil_rdata, 32, TB_WHILE(out->s_axil_rvalid));
    TB_OUTPUT(*out, lines, tb_parameter("INC_WIDTH"), TB_ELEMENTS(out->lines, bins + 2));
    TB_OUTPUT(*out, hang, 1);
}

void latency_take_parameters(struct sonde_latency_core *core) {
    core->addr_width = tb_parameter("ADDR_WIDTH");
    core->has_range = tb_parameter("HAS_RANGE");
    core->bins = bins;
    core->latency_bits = latency_bits;
}

// ---- The page

static unsigned bus_write(uint32_t offset, uint32_t data, uint8_t strobes) {
    *running = true;
    for (bool sent = false;; sent |= out->s_axil_awready) {
        page->s_axil_awvalid = !sent && (page->s_axil_awvalid || tb_chance(2, 3));
        page->s_axil_wvalid = !sent && (page->s_axil_wvalid || tb_chance(2, 3));
        page->s_axil_awaddr = (uint8_t)(page->s_axil_awvalid ? offset : tb_random());
        page->s_axil_wdata = page->s_axil_wvalid ? data : (uint32_t)tb_random();
        page->s_axil_wstrb = page->s_axil_wvalid ? strobes : (uint8_t)tb_below(16);
        page->s_axil_bready = tb_chance(2, 3);
        tb_wait(1);
        CHECK(out->s_axil_awready == out->s_axil_wready && (sent || !out->s_axil_bvalid));
        if (out->s_axil_bvalid && page->s_axil_bready)
            return out->s_axil_bresp;
    }
}

static unsigned bus_read(uint32_t offset, uint32_t *data) {
    *running = page->s_axil_arvalid = true;
    page->s_axil_araddr = (uint8_t)offset;
    tb_wait(1);
    CHECK(out->s_axil_arready && !out->s_axil_rvalid);
    page->s_axil_arvalid = false;
    do {
        page->s_axil_araddr = (uint8_t)tb_random();
        page->s_axil_rready = tb_chance(1, 2);
        tb_wait(1);
        CHECK(out->s_axil_rvalid && !out->s_axil_arready);
    } while (!page->s_axil_rready);
    *data = out->s_axil_rdata;
    return out->s_axil_rresp;
}

static uint32_t read_hook(void *context, uint32_t offset) {
    (void)context;
    uint32_t data;
    CHECK_EQ(bus_read(offset, &data), OKAY);
    return data;
}

static void write_hook(void *context, uint32_t offset, uint32_t value) {
    (void)context;
    CHECK_EQ(bus_write(offset, value, ALL_BYTES), OKAY);
}

static const struct sonde_platform platform = {.register_read = read_hook,
                                               .register_write = write_hook};
static struct sonde_latency driver;

// ---- The account

static struct sonde_latency_settings settings;
static uint64_t counted[MOST_LINES], wanted[MOST_LINES], longest;
static uint64_t hang_time[HANG_HISTORY]; // hangs of one cycle share a pulse
static struct {
    bool hung, missed_range;
    uint32_t bins;
} variety;

void latency_count_lines(void) {
    for (unsigned line = 0; line < bins + 2; line++)
        counted[line] += out->lines[line];
    CHECK_EQ(out->hang, out->lines[bins + 1]);
}

static uint64_t highest_address(void) {
    return UINT64_MAX >> (64 - tb_parameter("ADDR_WIDTH"));
}

uint64_t latency_choose_address(void) {
    static uint64_t highest;
    if (!highest)
        highest = highest_address();
    uint64_t end = tb_chance(1, 2) ? settings.first_address : settings.last_address;
    if (tb_chance(1, 4))
        return end ^ UINT64_C(1) << tb_below(64 - (unsigned)__builtin_clzll(highest));
    return (tb_chance(1, 2) ? tb_random() : end + tb_below(3) - 1) & highest;
}

// The manual's table of bins, continued.
static unsigned bin_of(uint64_t latency) {
    static const uint32_t edges[] = {0,    1,    2,    3,    4,    6,    8,    12,    16,    24,
                                     32,   48,   64,   96,   128,  192,  256,  384,   512,   768,
                                     1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384, 24576};
    uint64_t step = settings.step ? settings.step : 1;
    unsigned bin = bins - 1;
    while (bin > 0 && latency < settings.from + step * (settings.linear ? bin : edges[bin]))
        bin--;
    return bin;
}

static void account_wait(uint64_t since, uint64_t cycles, unsigned delay) {
    uint64_t time = since + settings.hang_cycles + delay;
    if (settings.hang_cycles == 0 || cycles <= settings.hang_cycles)
        return;
    wanted[bins + 1] += hang_time[time % HANG_HISTORY] != time;
    hang_time[time % HANG_HISTORY] = time;
    variety.hung = true;
}

void latency_account(const struct timed_transaction *transaction) {
    uint64_t latency = transaction->end - transaction->begin;
    if (settings.last_address != 0 && (transaction->address < settings.first_address ||
                                       transaction->address > settings.last_address)) {
        variety.missed_range = true;
        return;
    }
    // On Wishbone, `hang` comes a cycle later for a transaction than for a request.
    bool is_wishbone = tb_parameter("MAX_OUTSTANDING") > 0;
    account_wait(transaction->begin - transaction->stalled, transaction->stalled, 0);
    if (!transaction->untracked)
        account_wait(transaction->begin, latency, is_wishbone);
    if (!(transaction->write ? settings.writes : settings.reads))
        return;
    if (transaction->untracked) {
        wanted[bins]++;
    } else if (!transaction->aborted) {
        if (latency > 1U << latency_bits)
            latency = 1U << latency_bits;
        wanted[bin_of(latency)]++;
        variety.bins |= 1U << bin_of(latency);
        if (latency > longest)
            longest = latency;
    }
}

struct sonde_latency_settings latency_random_settings(bool reads, bool writes) {
    struct sonde_latency_settings chosen = {.reads = reads,
                                            .writes = writes,
                                            .linear = tb_chance(1, 3),
                                            .step = tb_chance(1, 2) ? 0 : 1U << tb_below(8),
                                            .hang_cycles = tb_chance(1, 4) ? 0 : tb_between(1, 20)};
    if (tb_chance(1, 3))
        chosen.from = (chosen.step ? chosen.step : 1) * tb_below(tb_chance(1, 8) ? 256 : 8);
    if (tb_parameter("HAS_RANGE") && tb_chance(2, 3)) {
        chosen.last_address = (tb_random() & highest_address()) | 1;
        chosen.first_address = tb_random() % chosen.last_address;
    }
    return chosen;
}

unsigned latency_long_rounds(void) {
    return tb_built_with(TB_BUILD_ICARUS) ? 5 : 4 * (latency_bits < 16 ? latency_bits - 3 : 13);
}

uint32_t latency_start_long(unsigned round, bool reads, bool writes) {
    uint32_t least = 16U << (tb_built_with(TB_BUILD_ICARUS) ? round : round / 4);
    uint32_t cycles = tb_between(least, least + (least >> 14 ? least / 8 : least));
    uint32_t limit = round % 2 == 0 ? least >> round / 2 % 2 : tb_between(least / 2, 2 * least);
    struct sonde_latency_settings chosen = latency_random_settings(reads, writes);
    chosen.first_address = chosen.last_address = 0;
    chosen.hang_cycles = limit >> latency_bits ? (1U << latency_bits) - 1 : limit;
    if (tb_chance(1, 2)) {
        chosen.step = 1U << tb_below(8);
        chosen.from =
            chosen.step * tb_below(cycles / chosen.step < 256 ? cycles / chosen.step : 256);
    }
    latency_start(&chosen);
    return cycles;
}

void latency_start(const struct sonde_latency_settings *chosen) {
    settings = *chosen;
    CHECK_EQ(sonde_latency_init(&driver, &platform), SONDE_OK);
    CHECK_EQ(sonde_latency_start(&driver, NULL, &settings), SONDE_OK);
    memset(counted, 0, sizeof counted);
    memset(wanted, 0, sizeof wanted);
    longest = 0;
}

uint64_t latency_stop_and_compare(void) {
    tb_wait(3);
    CHECK_EQ(sonde_latency_stop(&driver, NULL), SONDE_OK);
    uint32_t cycles;
    bool hung;
    CHECK_EQ(sonde_latency_longest(&driver, &cycles, &hung), SONDE_OK);
    CHECK_EQ(cycles, longest);
    CHECK_EQ(hung, wanted[bins + 1] > 0);
    for (unsigned line = 0; line < bins + 2; line++)
        CHECK_MSG(counted[line] == wanted[line], "line %u summed to %" PRIu64 ", not %" PRIu64,
                  line, counted[line], wanted[line]);
    return counted[bins];
}

void latency_write_control(void) {
    write_hook(NULL, CONTROL, read_hook(NULL, CONTROL));
}

void latency_check_silence(void) {
    for (unsigned cycle = 0; cycle < 8; cycle++) {
        tb_wait(1);
        for (unsigned line = 0; line < bins + 2; line++)
            CHECK_EQ(out->lines[line], 0);
    }
}

void latency_check_variety(void) {
    CHECK(variety.hung && variety.missed_range == (tb_parameter("HAS_RANGE") == 1));
    CHECK(__builtin_popcount(variety.bins) >= (bins < 6 ? 2 : 6));
}

// ---- The registers and the driver

void latency_write_at_random(void) {
    uint32_t offset = CONTROL + 4 * tb_below(7), word = (uint32_t)tb_random();
    if (offset == CONTROL)
        word = (word & 0x317) | (tb_chance(7, 8) ? 1U << 31 : 0);
    bus_write(offset, offset == HANG ? word % 16 : word, ALL_BYTES);
    read_hook(NULL, 4 * tb_below(PAGE_BYTES / 4));
}

static void check_settings_read_back(uint64_t range_mask) {
    const uint32_t low = (uint32_t)range_mask, high = (uint32_t)(range_mask >> 32);
    const uint32_t kept[] = {0x8000FF74, (1U << latency_bits) - 1, 0, low, high, low, high};
    enum { SETTINGS = sizeof kept / sizeof *kept };
    for (unsigned round = 0; round < 24; round++) {
        uint32_t written[SETTINGS];
        for (unsigned i = 0; i < SETTINGS; i++) {
            written[i] = (uint32_t)tb_random() & (i < 2 ? kept[i] : UINT32_MAX);
            write_hook(NULL, CONTROL + 4 * i, written[i]);
        }
        for (unsigned i = 0; i < SETTINGS; i++)
            CHECK_EQ(read_hook(NULL, CONTROL + 4 * i), written[i] & kept[i]);
    }
}

void latency_check_registers(unsigned can_time) {
    unsigned range_bits = tb_parameter("HAS_RANGE") * tb_parameter("ADDR_WIDTH");
    uint64_t all = range_bits ? highest_address() : 0;
    const uint32_t after_reset[PAGE_BYTES / 4] = {
        'S' | 'L' << 8 | 'A' << 16 | 'T' << 24, 0x10000,
        bins | latency_bits << 8 | range_bits << 16 | can_time << 24, [8] = (uint32_t)all,
        (uint32_t)(all >> 32)};
    for (uint32_t offset = 0, data; offset < 256; offset += 4) {
        bool writable = offset >= CONTROL && offset < PAGE_BYTES;
        CHECK_EQ(bus_write(offset, 0x10, 0), OKAY);
        for (unsigned strobes = writable ? 1 : ALL_BYTES; strobes <= ALL_BYTES - (unsigned)writable;
             strobes++)
            CHECK_EQ(bus_write(offset, 0x10, (uint8_t)strobes), SLVERR);
        CHECK_EQ(bus_read(offset, &data), offset < PAGE_BYTES ? OKAY : SLVERR);
        CHECK_EQ(data, offset < PAGE_BYTES ? after_reset[offset / 4] : 0);
    }
    CHECK_EQ(bus_write(CONTROL, READS, ALL_BYTES), can_time & READS ? OKAY : SLVERR);
    CHECK_EQ(bus_write(CONTROL, WRITES, ALL_BYTES), can_time & WRITES ? OKAY : SLVERR);
    CHECK_EQ(bus_write(CONTROL, READS | WRITES, ALL_BYTES), can_time & TOGETHER ? OKAY : SLVERR);
    write_hook(NULL, CONTROL, ~3U);
    CHECK_EQ(read_hook(NULL, CONTROL), 0x8000FF74);
    write_hook(NULL, HANG, (1U << latency_bits) - 1);
    for (unsigned bit = latency_bits; bit < 24; bit++)
        CHECK_EQ(bus_write(HANG, 1U << bit, ALL_BYTES), SLVERR);
    CHECK_EQ(read_hook(NULL, HANG), (1U << latency_bits) - 1);
    write_hook(NULL, FIRST_LO + 4, UINT32_MAX);
    CHECK_EQ(read_hook(NULL, FIRST_LO + 4), all >> 32);
    check_settings_read_back(all);
}

void latency_check_driver(unsigned can_time) {
    uint32_t copy[PAGE_BYTES / 4], before[PAGE_BYTES / 4];
    for (unsigned i = 0; i < PAGE_BYTES / 4; i++)
        before[i] = copy[i] = read_hook(NULL, 4 * i);
    const struct sonde_platform direct = {.registers = copy}, empty = {0};
    const struct sonde_latency_settings good = {.reads = can_time & READS,
                                                .writes = !(can_time & READS)};
    CHECK_EQ(sonde_latency_init(&driver, &empty), SONDE_ERROR_ARGUMENT);
    copy[0]++;
    CHECK_EQ(sonde_latency_init(&driver, &direct), SONDE_ERROR_NO_DEVICE);
    CHECK_EQ(sonde_latency_start(&driver, NULL, &good), SONDE_ERROR_NO_DEVICE);
    CHECK_EQ(sonde_latency_stop(&driver, NULL), SONDE_ERROR_NO_DEVICE);
    copy[0]--;
    copy[1] = 0x20000;
    CHECK_EQ(sonde_latency_init(&driver, &direct), SONDE_ERROR_VERSION);
    copy[1] = before[1];
    CHECK_EQ(sonde_latency_init(&driver, &direct), SONDE_OK);
    CHECK_EQ(driver.counters, bins + 2);

    // These calls are refused before they reach Sonde's registers, so it needs none.
    struct sonde sonde = {
        .parameter = {[SONDE_PARAM_COUNTERS] = 64, [SONDE_PARAM_EVENTS_PER_COUNTER] = 2},
        .region = {.bytes = 4096, .bytes_on_offer = 4096 + 111, .format = 2}};
    char long_name[SONDE_LATENCY_NAME_BYTES + 2] = {0};
    memset(long_name, 'n', sizeof long_name - 1);
#define REFUSED(error, ...)                                                                        \
    do {                                                                                           \
        struct sonde_latency_settings bad = good;                                                  \
        __VA_ARGS__;                                                                               \
        CHECK_EQ(sonde_latency_start(&driver, &sonde, &bad), SONDE_ERROR_##error);                 \
    } while (0)
    REFUSED(ARGUMENT, bad.reads = bad.writes = false);
    REFUSED(ARGUMENT, bad.step = 3);
    REFUSED(ARGUMENT, bad.step = 256);
    REFUSED(ARGUMENT, bad.step = 4; bad.from = 6);
    REFUSED(ARGUMENT, bad.from = 256);
    REFUSED(ARGUMENT, bad.hang_cycles = 1U << latency_bits);
    REFUSED(ARGUMENT, bad.name = long_name);
    REFUSED(ARGUMENT, bad.line = 2);
    REFUSED(BAD_RANGE, bad.first_counter = 64 - bins - 1);
    REFUSED(BAD_RANGE, bad.first_counter = UINT32_MAX);
    REFUSED(NO_SPACE, bad.first_counter = 64 - bins - 2);
    if (!(can_time & TOGETHER))
        REFUSED(ABSENT, bad.reads = bad.writes = true);
    if (!tb_parameter("HAS_RANGE"))
        REFUSED(ABSENT, bad.last_address = 1);
    else
        REFUSED(BAD_ADDRESS, bad.first_address = 2; bad.last_address = 1);
    if (tb_parameter("HAS_RANGE") && tb_parameter("ADDR_WIDTH") < 64)
        REFUSED(BAD_ADDRESS, bad.last_address = highest_address() + 1);
    CHECK(memcmp(copy, before, sizeof copy) == 0);
}
