// Text files as editors and spreadsheets save them.
#ifndef SONDE_TEXT_H
#define SONDE_TEXT_H

#include "../common/support.h"

// Reads a file, or standard input for "-". The caller frees `*bytes`.
bool sondelib_read_text_file(const char *path, size_t limit, char **bytes, size_t *size,
                             struct sonde_decode_error *error);

// Makes a string of valid UTF-8, with "\n" line ends and plain spaces, from UTF-8, UTF-16 or
// Windows-1252. The caller frees it.
char *sondelib_normalize_text(const char *name, const uint8_t *bytes, size_t size, size_t limit,
                              struct sonde_decode_error *error);

// Ignores the case of ASCII letters, whatever the locale.
bool sondelib_same_word(const char *a, const char *b);

#endif
