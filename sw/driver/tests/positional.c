// Firmware may fill these structures by position, or field by field without zeroing them first. So
// they never gain a field, and if one did, -Wextra would refuse this file.
#include "sonde.h"

const struct sonde_platform platform = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1000};
const struct sonde_area area = {SONDE_FOR_COPIES, 8, 4, 0, 0, 0};
const struct sonde_layout layout = {0x80000000, 0x10000, 0, 1000, 0, 8, 0, 0, 4, 0, true};
const struct sonde_transfer transfer = {0, 4, 0x80001000, SONDE_WITH_CLEAR, 7};
const struct sonde_sampling sampling = {0, 0, 1000, 16, SONDE_WITH_OVERWRITE, 7};
const struct sonde_filter filter = {1, 1, {1, 0, 0, 0, 0, 0, 0, 0}, 1};
const struct sonde_packet packet = {{1, 2, 3, 4}};
