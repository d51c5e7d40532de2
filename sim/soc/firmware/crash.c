// Core 0: a message parser with a bug. It reads a word at an offset that the message gives, and
// a late message gives an odd one.
#include "soc.h"

#define TRACED __attribute__((noinline))

enum { MESSAGES = 400, BAD_MESSAGE = 300 };

static uint32_t message[4];

TRACED void receive(uint32_t number) {
    message[0] = number == BAD_MESSAGE ? 5 : 4;
    message[1] = number;
    SONDE_LOG("message %u has its field at offset %u", (unsigned)number, (unsigned)message[0]);
}

TRACED uint32_t read_field(uint32_t offset) {
    return *(const volatile uint32_t *)((const char *)message + offset);
}

TRACED uint32_t parse(void) {
    return read_field(message[0]) + 1;
}

int main(void) {
    for (uint32_t number = 0; number < MESSAGES; number++) {
        receive(number);
        REQUIRE(parse() == number + 1);
    }
    return 0;
}
