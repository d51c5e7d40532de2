// Workloads and names files.
#include "check.h"
#include "sonde_names.h"
#include "sonde_workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define WORKLOAD "cycle,source,channel,class,id,payload\n"
#define NAMES "kind,class,number,name,definition,payload\n"

static const struct sonde_workload_limits limits = {2, 4, 4, 2};

static void expect_two_events(const void *text, size_t bytes) {
    struct sonde_workload w;
    CHECK(sonde_workload_parse(&w, "w", text, bytes, &limits, NULL) && w.count == 2);
    const struct sonde_decode_event *a = &w.events[0], *b = &w.events[1];
    CHECK(a->time == 10 && a->source == 1 && a->channel == 2 && a->event_class == 3 && a->id == 31);
    CHECK(a->words == 2 && a->payload[0] == 0xAB && a->payload[1] == 0x10);
    CHECK(b->time == 20 && b->words == 0);
    sonde_workload_free(&w);
}

TEST(workloads_read_the_same_however_they_are_saved) {
    static const char *const forms[] = {
        WORKLOAD "1e+01,1.000000e+00,2E0,3,3.10E+01,ab 10\n20,0,0,0,0,\n",
        WORKLOAD "10,1,2,3,31,000000ab 00000010\n20,0,0,0,0,\n",
        "\xEF\xBB\xBF"
        "cycle,source,channel,class,id,payload\r\n10,1,2,3,31,ab 10\r\n20,0,0,0,0,",
        "cycle,source,channel,class,id,payload\r10,1,2,3,31,ab 10\r20,0,0,0,0\r",
        "sep=;\ncycle;source;channel;class;id;payload;;\n10;1;2;3;31;AB "
        "10;;\n;;;;\n20,0;0;0;0;0;;\n",
        "My trace, by class\n\n\"Payload\"\t\"ID\"\tClass\tChannel\tSource\tCYCLE\n"
        "\t0\t0\t0\t0\t20\n\n\"0xab  0x10\"\t0X1F\t3\t2\t1\t010\n",
        "# cycle,source\n cycle , source,channel,class,id,payload\n10.0, 1 ,2,3,31, ab\xC2\xA0"
        "10\n"
        "# a remark with one \"\n" WORKLOAD "20,0,0,0,0,\n"};
    for (; test_case < COUNT(forms); test_case++)
        expect_two_events(forms[test_case], strlen(forms[test_case]));
    uint8_t wide[256] = {0xFF, 0xFE};
    for (size_t i = 0; forms[0][i]; i++)
        wide[2 + 2 * i] = (uint8_t)forms[0][i];
    expect_two_events(wide, 2 + 2 * strlen(forms[0]));
}

struct refusal {
    const char *text, *message;
};

TEST(bad_workloads_are_refused_with_file_line_and_cause) {
    static const struct refusal cases[] = {
        {"", "w:1: no header line"},
        {"\ncycle,source,channel,class,id,colour\n", "w:2: unknown column \"colour\""},
        {"cycle,source,channel,id\n", "w:1: the column \"class\" is missing"},
        {"cycle,source,channel,class,id,ID\n", "w:1: the column \"ID\" appears twice"},
        {WORKLOAD "\n1,2,0,0,0,\n", "w:3: source 2 is out of range, since TRACE_SOURCES is 2"},
        {WORKLOAD "1,0,4,0,0,\n", "w:2: channel 4 is out of range"},
        {WORKLOAD "1,0,0,4,0,\n", "w:2: class 4 is out of range"},
        {WORKLOAD "1,0,0,0,256,\n", "w:2: id 256 is out of range"},
        {WORKLOAD "18446744073709551617,0,0,0,0,\n", "w:2: cycle 18446744073709551617 is out of"},
        {WORKLOAD "1,0,0,0,0,1 2 3\n", "w:2: the payload is too long"},
        {WORKLOAD "1,0,0,0,0,100000000\n", "w:2: payload word \"100000000\" has more than 32"},
        {WORKLOAD "1,0,0,0,0,1E+05\n", "w:2: payload word \"1E+05\" is not hexadecimal"},
        {WORKLOAD "1.000,0,0,0,0,\n", "w:2: cycle \"1.000\" is ambiguous"},
        {WORKLOAD "1.5,0,0,0,0,\n", "w:2: cycle \"1.5\" is ambiguous"},
        {WORKLOAD "1.23E+11,0,0,0,0,\n", "w:2: cycle \"1.23E+11\" is ambiguous"},
        {WORKLOAD "1e30,0,0,0,0,\n", "w:2: cycle 1e30 is out of range"},
        {WORKLOAD "#REF!,0,0,0,0,\n", "w:2: cycle \"#REF!\" is not a whole number"},
        {WORKLOAD "-1,0,0,0,0,\n", "w:2: cycle \"-1\" is not a whole number"},
        {WORKLOAD "1,,0,0,0,\n", "w:2: the source is empty"},
        {WORKLOAD "1,0,0\n", "w:2: only 3 of at least 5 cells"},
        {WORKLOAD "1,0,0,0,0,1,2\n", "w:2: cell 7, \"2\", is under no column name"},
        {WORKLOAD "1,0,0,0,0,\"1\n", "w:2: a quote is not closed"},
        {"PK\3\4", "w:1: control character 0x03"}};
    for (; test_case < COUNT(cases); test_case++) {
        const struct refusal *c = &cases[test_case];
        struct sonde_workload w;
        struct sonde_decode_error error;
        CHECK(!sonde_workload_parse(&w, "w", c->text, strlen(c->text), &limits, &error) &&
              !w.count);
        CHECK(strstr(error.message, c->message) == error.message);
    }
}

TEST(workload_rows_of_one_cycle_keep_their_order) {
    static char text[8192];
    for (uint64_t seed = 1; test_case < 200; test_case++) {
        int length = snprintf(text, sizeof text, WORKLOAD);
        for (unsigned row = 0; row < test_case; row++)
            length += snprintf(text + length, 32, "%u,0,0,0,%u,\n", draw(&seed, 20), row);
        struct sonde_workload w;
        CHECK(sonde_workload_parse(&w, "w", text, (size_t)length, NULL, NULL) &&
              w.count == test_case);
        for (size_t i = 1; i < w.count; i++)
            CHECK(w.events[i - 1].time * 256 + w.events[i - 1].id <
                  w.events[i].time * 256 + w.events[i].id);
        sonde_workload_free(&w);
    }
}

TEST(names_give_labels_spans_and_ratios) {
    static const char text[] = NAMES "ratio,,,busy,100 * Reads/s / cycles\n"
                                     "Counter,,3,reads/s\ncounter,,0x10,cycles\n"
                                     "source,,1,\"caf\xE9, \"\"b\"\"\"\nclass,,2,phase,Spans\n"
                                     "id,2,5,sort,,size key\nid,,5,five\nid,3,0,call,begin\n";
    struct sonde_names *names = sonde_names_parse("n", text, sizeof text - 1, NULL);
    CHECK(names);
    CHECK(strcmp(sonde_names_get(names, SONDE_NAMES_SOURCE, 1), "caf\xC3\xA9, \"b\"") == 0);
    CHECK(!sonde_names_get(names, SONDE_NAMES_SOURCE, 0));
    struct sonde_names_event end = sonde_names_event(names, 2, 0x85);
    CHECK(end.role == SONDE_NAMES_END && end.number == 5 && strcmp(end.name, "sort") == 0);
    CHECK(strcmp(end.words[1], "key") == 0 && !end.words[2]);
    CHECK(sonde_names_event(names, 2, 0x45).role == SONDE_NAMES_BEGIN);
    CHECK(sonde_names_event(names, 1, 0x45).role == SONDE_NAMES_INSTANT);
    CHECK(sonde_names_event(names, 3, 0).role == SONDE_NAMES_BEGIN);
    CHECK(strcmp(sonde_names_event(names, 9, 5).name, "five") == 0);
    const struct sonde_names_ratio *ratio = sonde_names_ratio(names, 0);
    CHECK(ratio->numerator == 3 && ratio->denominator == 16 && ratio->scale == 100);
    CHECK(!sonde_names_ratio(names, 1));
    sonde_names_free(names);
}

TEST(bad_names_are_refused_with_file_line_and_cause) {
    static const struct refusal cases[] = {
        {NAMES "core,,0,a\n", "n:2: unknown kind \"core\""},
        {NAMES "source,,16,a\n", "n:2: number 16 is out of range"},
        {NAMES "source,,1,a\nsource,,1,b\n", "n:3: source 1 is already named \"a\""},
        {NAMES "source,,1,\n", "n:2: the name is empty"},
        {NAMES "source,2,1,a\n", "n:2: a source takes no class"},
        {NAMES "class,,1,a,span\n", "n:2: a class is defined as \"spans\""},
        {NAMES "id,1,1,a,start\n", "n:2: an id is defined as \"begin\""},
        {NAMES "id,1,1,a,,1 2 3 4 5 6 7 8 9\n", "n:2: a payload has at most 8"},
        {NAMES "ratio,,,r,a\n", "n:2: define a ratio as"},
        {NAMES "ratio,,,r,a / b\ncounter,,0,a\n", "n:2: no counter is named \"b\""},
        {NAMES "counter,,0,a\ncounter,,1,a\nratio,,,r,a/a\n", "n:4: more than one counter"}};
    for (; test_case < COUNT(cases); test_case++) {
        const struct refusal *c = &cases[test_case];
        struct sonde_decode_error error;
        CHECK(!sonde_names_parse("n", c->text, strlen(c->text), &error));
        CHECK(strstr(error.message, c->message) == error.message);
    }
}

TEST(files_beyond_the_limits_are_refused) {
    static char text[SONDE_NAMES_MAX_BYTES + 1];
    struct sonde_decode_error error;
    CHECK(!sonde_names_parse("n", text, sizeof text, &error) && strstr(error.message, "1 MiB"));
    CHECK(!sonde_names_read("/dev/zero", &error) && strstr(error.message, "1 MiB"));
    int length = snprintf(text, 256, NAMES "source,,0,%0121d\n", 0);
    CHECK(!sonde_names_parse("n", text, (size_t)length, &error) &&
          strstr(error.message, "120 bytes"));
    length = snprintf(text, 256, NAMES);
    for (int i = 0; i <= SONDE_NAMES_MAX_RATIOS; i++)
        length += snprintf(text + length, 32, "ratio,,,r%d,a/a\n", i);
    CHECK(!sonde_names_parse("n", text, (size_t)length, &error) &&
          strstr(error.message, "64 ratios"));
}
