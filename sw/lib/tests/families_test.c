// The definitions in a names file that mark calls, tasks, samples and messages.
#include "check.h"
#include "sonde_names.h"

#include <stdio.h>
#include <string.h>

#define NAMES "kind,class,number,name,definition,payload\n"

TEST(a_class_holds_the_families_that_its_definition_lists) {
    static const char text[] = NAMES "class,,0,all,Calls  spans log\nclass,,1,pc,samples\n"
                                     "id,0,0,sort\nid,1,0xC1,misses\nsource,,2,probe,Core 7\n"
                                     "task,,0x80001000,network\n";
    struct sonde_names *names = sonde_names_parse("n", text, sizeof text - 1, NULL);
    CHECK(names);
    CHECK(sonde_names_family(names, 0, 0x0F) == SONDE_NAMES_CALLS);
    CHECK(sonde_names_family(names, 0, 0x10) == SONDE_NAMES_PLAIN);
    CHECK(sonde_names_family(names, 0, 0x3F) == SONDE_NAMES_LOG);
    CHECK(sonde_names_family(names, 0, 0xBF) == SONDE_NAMES_SPANS);
    CHECK(sonde_names_family(names, 1, 0x18) == SONDE_NAMES_SAMPLES);
    CHECK(strcmp(sonde_names_event(names, 0, 0x00).name, "call") == 0);
    CHECK(strcmp(sonde_names_event(names, 0, 0x40).name, "sort") == 0);
    CHECK(strcmp(sonde_names_event(names, 1, 0xC1).name, "misses") == 0);
    CHECK(sonde_names_core(names, 2, 3) == 7 && sonde_names_core(names, 1, 3) == 3);
    CHECK(strcmp(sonde_names_task(names, 0x80001000), "network") == 0);
    CHECK(!sonde_names_task(names, 0));
    sonde_names_free(names);
}

TEST(bad_definitions_of_cores_and_tasks_are_refused) {
    static const char *const cases[][2] = {
        {NAMES "class,,0,a,calls stacks\n", "not as \"stacks\""},
        {NAMES "source,,0,a,core 256\n", "a source is defined as"},
        {NAMES "source,,0,a,core\n", "a source is defined as"},
        {NAMES "source,,0,a,core 1\nsource,,0,a,core 2\n", "n:3: source 0 already has another"},
        {NAMES "task,,1,a\ntask,,0x1,b\n", "n:3: task 0x1 is already named \"a\""}};
    struct sonde_decode_error error;
    for (; test_case < sizeof cases / sizeof *cases; test_case++) {
        CHECK(!sonde_names_parse("n", cases[test_case][0], strlen(cases[test_case][0]), &error));
        CHECK(strstr(error.message, cases[test_case][1]));
    }
    static char many[32 * SONDE_NAMES_MAX_TASKS] = NAMES;
    size_t length = strlen(many);
    for (int i = 0; i <= SONDE_NAMES_MAX_TASKS; i++)
        length += (size_t)snprintf(many + length, 32, "task,,%d,t\n", i);
    CHECK(!sonde_names_parse("n", many, length, &error) && strstr(error.message, "1024 tasks"));
}
