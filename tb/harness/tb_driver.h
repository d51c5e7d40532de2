// The real driver, on the harness's control port and memory.
#ifndef TB_DRIVER_H
#define TB_DRIVER_H

#include "sonde.h"

// Hooks for sonde_init. An access that is refused, or outside mapped memory, fails the run.
const struct sonde_platform *tb_platform(void);

// sonde_init on those hooks, and the choice of a format: that of the latest tb_choose_format, or
// else of the run's FORMAT setting, or else the driver's own.
void tb_init(struct sonde *sonde);
void tb_choose_format(enum sonde_format format);

// An address for a region, high enough to use the upper bits of this build's bus.
uint64_t tb_region_address(void);
// Sonde can address 2^bits bytes from there on: the fixed window, or else everything.
uint64_t tb_lowest_address(void);
unsigned tb_address_bits(void);

// Calls tb_init, maps the layout's memory unless that is done, sets the window around it and
// creates the region. In the layout, an address of 0 becomes tb_region_address(), and 0 bytes
// become 64 MiB. It ends with tb_permit.
void tb_open(struct sonde *sonde, struct sonde_layout *layout);
// The guard permits writes to the areas, the trace ring and the final report only, and reads of the
// FIFOs and the areas.
void tb_permit(const struct sonde *sonde, const struct sonde_layout *layout);

// Writes the region to the file that the run's CAPTURE setting names, if it has one.
void tb_save_capture(const struct sonde *sonde);

// Fails the run unless a driver call returns SONDE_OK, or the given error.
#define CHECK_OK(call) CHECK_ERROR(call, SONDE_OK)
#define CHECK_ERROR(call, wanted) tb_check_error(__FILE__, __LINE__, #call, call, wanted)

void tb_check_error(const char *file, int line, const char *call, enum sonde_error error,
                    enum sonde_error wanted);

#endif
