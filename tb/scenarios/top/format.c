// The choice of a format, and what binds a checksum of format 2 to its run and its place.
#include "lab.h"

#include <stdio.h>

enum { COMPRESS = SONDE_FORMAT_COMPRESS_MASK };

TB_SCENARIO(reset_and_every_new_run_id_select_format_1, .verilator = TB_EVERY, .icarus = TB_SMALL,
            .needs = TB_FORMAT_1) {
    bool can_compress = (tb_read(SONDE_FEATURES) & SONDE_FEATURES_COMPRESS_MASK) != 0;
    CHECK_EQ(tb_read(SONDE_FORMAT), 1);
    tb_write(SONDE_FORMAT, 2 | COMPRESS);
    CHECK_EQ(tb_try_write(SONDE_FORMAT, 0), TB_SLVERR);
    CHECK_EQ(tb_try_write(SONDE_FORMAT, 3), TB_SLVERR);
    CHECK_EQ(tb_read(SONDE_FORMAT), can_compress ? 2 | COMPRESS : 2);
    tb_write(SONDE_RUN_ID, tb_read(SONDE_RUN_ID));
    CHECK_EQ(tb_read(SONDE_FORMAT), 1);

    tb_write(SONDE_FORMAT, 1 | COMPRESS);
    CHECK_EQ(tb_read(SONDE_FORMAT), 1);
    tb_write(SONDE_FORMAT, ~(1U | COMPRESS));
    CHECK_EQ(tb_read(SONDE_FORMAT), 2);
    tb_reset(1);
    CHECK_EQ(tb_read(SONDE_FORMAT), 1);
}

static bool record_holds(uint64_t address, uint32_t run_id, bool format_2) {
    const uint32_t *word = lab_words(address, lab_record_bytes(1));
    unsigned last = lab_record_bytes(1) / 4 - 1;
    uint32_t sum = lab_checksum(run_id, word, last);
    return word[last] == (format_2 ? sum ^ run_id : sum);
}

TB_SCENARIO(record_holds_only_in_its_own_run_and_format, ON_NAMED) {
    lab_begin();
    for (unsigned i = 0; i < 4; i++) {
        uint32_t run_id = 7 + i % 2;
        bool format_2 = i == 1 || i == 2 || tb_params()->no_format_1;
        tb_write(SONDE_RUN_ID, run_id);
        if (format_2) {
            tb_write(SONDE_FORMAT, 2);
        }
        lab_post_copy(0, (struct sonde_transfer){.count = 1, .address = lab.scratch});
        CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
        CHECK(record_holds(lab.scratch, run_id, format_2));
        CHECK(!record_holds(lab.scratch, run_id, !format_2));
        CHECK(!record_holds(lab.scratch, 7 + 8 - run_id, format_2));
    }
}

// ---- The arithmetic of docs/format.md, to which the scoreboard holds every checksum.

static bool are_independent(uint32_t row[32]) {
    for (unsigned i = 0; i < 32; i++) {
        if (row[i] == 0) {
            return false;
        }
        uint32_t pivot = row[i] & (0 - row[i]);
        for (unsigned j = i + 1; j < 32; j++) {
            row[j] ^= row[j] & pivot ? row[i] : 0;
        }
    }
    return true;
}

// The step is linear. So after n words, a run id that differs by d changes the checksum by
// step^n(d) ^ d, whatever the words are. That is never zero if its 32 rows are independent.
TB_SCENARIO(intact_structure_of_any_length_fails_under_every_other_run_id, .verilator = TB_SMALL) {
    enum { LONGEST = 4096 }; // words: more than a packet's header can state, or a record has
    uint32_t stepped[32];
    for (unsigned bit = 0; bit < 32; bit++) {
        stepped[bit] = 1U << bit;
    }
    for (unsigned words = 1; words <= LONGEST; words++) {
        uint32_t change[32];
        for (unsigned bit = 0; bit < 32; bit++) {
            stepped[bit] = lab_checksum_step(stepped[bit]);
            change[bit] = stepped[bit] ^ 1U << bit;
        }
        CHECK_MSG(are_independent(change), "two run ids give %u words one checksum", words);
    }
}

// The same checksum in 16 bits, where chance can be measured. The shifts 7, 9 and 8 have the full
// period there, as 13, 17 and 5 have in 32 bits.
enum { SMALL_WORDS = 6 };

struct small_packet {
    uint16_t word[SMALL_WORDS + 1];
    uint16_t run_id, place;
};

static uint16_t small_checksum(const uint16_t *word, const struct small_packet *as, bool format_2) {
    uint16_t sum = format_2 ? as->run_id : as->run_id ^ as->place;
    for (unsigned i = 0; i < SMALL_WORDS; i++) {
        sum ^= word[i];
        sum ^= (uint16_t)(sum << 7);
        sum ^= sum >> 9;
        sum ^= (uint16_t)(sum << 8);
    }
    return format_2 ? sum ^ as->run_id ^ as->place : sum;
}

// Headers differ in a few low bits, as lengths do, and so do neighbouring laps and run ids.
static struct small_packet small_packet(uint16_t run_id, uint16_t place, bool format_2) {
    struct small_packet packet = {.run_id = run_id, .place = place};
    tb_random_fill(packet.word, sizeof packet.word);
    packet.word[0] = 0xA000 | (packet.word[0] & 15);
    packet.word[SMALL_WORDS] = small_checksum(packet.word, &packet, format_2);
    return packet;
}

// Tears a packet at a random word, and checks the mixture as the owner of its front would.
static unsigned count_passing_mixtures(unsigned trials, bool between_runs, bool format_2) {
    unsigned passed = 0;
    for (unsigned trial = 0; trial < trials; trial++) {
        uint16_t run_id = (uint16_t)tb_random(), place = (uint16_t)tb_random();
        uint16_t apart = (uint16_t)tb_between(1, 8);
        struct small_packet front = small_packet(run_id, place, format_2);
        struct small_packet rest =
            small_packet((uint16_t)(run_id + (between_runs ? apart : 0)),
                         (uint16_t)(place + (between_runs ? 0 : apart)), format_2);
        unsigned cut = tb_between(1, SMALL_WORDS - 1);
        for (unsigned i = 0; i < cut; i++) {
            rest.word[i] = front.word[i];
        }
        passed += small_checksum(rest.word, &front, format_2) == rest.word[SMALL_WORDS];
    }
    return passed;
}

TB_SCENARIO(torn_packet_passes_only_by_chance_in_format_2, .verilator = TB_SMALL) {
    enum { EXPECTED = 64, TRIALS = EXPECTED << 16 };
    for (unsigned between_runs = 0; between_runs < 2; between_runs++) {
        unsigned in_format_1 = count_passing_mixtures(TRIALS / 16, between_runs, false);
        unsigned in_format_2 = count_passing_mixtures(TRIALS, between_runs, true);
        printf("Torn between %s: %u of %u pass in format 1, and %u of %u in format 2\n",
               between_runs ? "runs" : "laps", in_format_1, TRIALS / 16, in_format_2, TRIALS);
        CHECK(in_format_1 > 10 * EXPECTED);
        CHECK_RANGE(in_format_2, EXPECTED / 4, 2 * EXPECTED);
    }
}
