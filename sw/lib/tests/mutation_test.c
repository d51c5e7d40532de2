// The fuzzers' properties on seeded mutations of good inputs.
#include "check.h"
#include "properties.h"

#include <stdio.h>
#include <string.h>

// Bytes are changed, moved about or cut off. New bytes come from the input, so most stay plausible.
static void check_mutations(const char *(*properties)(const uint8_t *, size_t), const void *good,
                            uint32_t size, unsigned rounds) {
    CHECK(!properties(good, size));
    for (test_case = 0; test_case < rounds; test_case++) {
        static uint8_t data[65536];
        uint64_t seed = test_case;
        CHECK(size <= sizeof data);
        memcpy(data, good, size);
        for (unsigned changes = 1 + draw(&seed, 4); changes--;) {
            uint32_t to = draw(&seed, size), from = draw(&seed, size);
            uint32_t length = draw(&seed, size - (to > from ? to : from));
            if (draw(&seed, 2))
                data[to] = draw(&seed, 2) ? data[from] : (uint8_t)draw(&seed, 256);
            else
                memmove(data + to, data + from, length >> draw(&seed, 8));
        }
        CHECK(!properties(data, draw(&seed, 4) ? size : draw(&seed, size)));
    }
}

static void check_mutated_captures(bool compress) {
    static struct writer w;
    w = (struct writer){.run_id = 5, .beat = 8, .buffers = 4, .buffer_bytes = 128};
    w.format_2 = w.compress = compress;
    if (compress)
        writer_note(&w, SONDE_CAPTURE_NOTE_NAMES, 0, "names", 5);
    writer_traffic(&w, &(struct traffic){1, 8, 8, true}, 700);
    for (uint64_t n = 0; n < 20; n++)
        writer_record(
            &w,
            &(struct sonde_decode_record){
                .time = n, .sample = n % 2, .count = 1, .sequence = (uint32_t)n / 2, .values = &n});
    writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    writer_dump(&w, &image, 3, 1);
    check_mutations(capture_properties, image.data, (uint32_t)image.size, 700);
    (compress ? writer_drain : writer_chunks)(&w, &image, 1, 512);
    check_mutations(capture_properties, image.data, (uint32_t)image.size, 700);
    writer_free(&w);
}

TEST(mutated_captures_of_format_1_keep_the_decoder_consistent) {
    check_mutated_captures(false);
}

TEST(mutated_captures_of_format_2_keep_the_decoder_consistent) {
    check_mutated_captures(true);
}

TEST(mutated_listings_keep_the_decoder_consistent) {
    static struct writer w = {.run_id = 5, .beat = 8, .buffers = 4, .buffer_bytes = 128};
    static char text[16384];
    writer_traffic(&w, &(struct traffic){1, 8, 8, true}, 40);
    writer_report(&w, SONDE_CAPTURE_CAUSE_STOP);
    writer_chunks(&w, &image, 1, 512);
    CHECK(4 * image.size < sizeof text);
    char *end = text;
    for (size_t at = 0; at < image.size; at++) {
        if (at % 16 == 0)
            end += sprintf(end, "\n%08zx:", 0x80000000 + at);
        end += sprintf(end, " %02x", image.data[at]);
    }
    check_mutations(file_properties, text, (uint32_t)(end - text), 300);
}

TEST(mutated_workloads_are_refused_or_sound) {
    static const char text[] = "Title\r\ncycle,source,channel,class,id,payload\r\n"
                               "90,7,15,7,0xff,\"1 2 3 4\"\r\n5,0,0,0,0,\n\n7.0,1,1,1,1,deadbeef\n";
    check_mutations(workload_properties, text, sizeof text - 1, 20000);
}

TEST(mutated_names_are_refused_or_sound) {
    static const char text[] =
        "kind;class;number;name;definition;payload\ncounter;;0;\"a\xC3\xA9\"\n"
        "counter;;1;b\nclass;;2;c;spans\nid;2;1;d;end;x y\n"
        "ratio;;;r;100 * a\xC3\xA9 / b\n";
    check_mutations(names_properties, text, sizeof text - 1, 3000);
}
