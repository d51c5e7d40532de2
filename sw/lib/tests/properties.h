// What must hold for any input at all. Each returns NULL, or the property that does not.
#ifndef SONDE_TEST_PROPERTIES_H
#define SONDE_TEST_PROPERTIES_H

#include <stddef.h>
#include <stdint.h>

const char *capture_properties(const uint8_t *data, size_t size);
// As the command opens it: also gzip, and each of several captures.
const char *file_properties(const uint8_t *data, size_t size);
const char *workload_properties(const uint8_t *data, size_t size);
const char *names_properties(const uint8_t *data, size_t size);
const char *elf_properties(const uint8_t *data, size_t size);
const char *format_properties(const uint8_t *data, size_t size);
const char *limit_properties(const uint8_t *data, size_t size);
const char *events_properties(const uint8_t *data, size_t size);

#endif
