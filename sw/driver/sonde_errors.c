// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
// The error texts, apart so that firmware can leave them out.
#include "sonde.h"

const char *sonde_error_text(enum sonde_error error) {
    switch (error) {
    case SONDE_OK:
        return "no error";
    case SONDE_ERROR_PENDING:
        return "not finished yet";
    case SONDE_ERROR_BAD_OPERATION:
        return "unknown operation, or an option that it does not take";
    case SONDE_ERROR_BAD_RANGE:
        return "no counters, or counters past the last";
    case SONDE_ERROR_BAD_ALIGNMENT:
        return "an address or size is not aligned";
    case SONDE_ERROR_BAD_PERIOD:
        return "the sampling period is below 2 cycles";
    case SONDE_ERROR_BAD_RING:
        return "a ring's size, kind or first index is not possible";
    case SONDE_ERROR_BUSY:
        return "a sampler, a FIFO or the trace is still in use";
    case SONDE_ERROR_BAD_ADDRESS:
        return "outside the window, the region or the bus's address range";
    case SONDE_ERROR_FETCH:
        return "the DMA could not read the packet";
    case SONDE_ERROR_READ:
        return "the DMA could not read the values to load";
    case SONDE_ERROR_WRITE:
        return "the DMA could not write the record";
    case SONDE_ERROR_NO_DEVICE:
        return "no Sonde at this address";
    case SONDE_ERROR_VERSION:
        return "the hardware's major version is not this driver's";
    case SONDE_ERROR_ARGUMENT:
        return "an argument is out of range, or the FIFO is closed, halted or of an earlier run";
    case SONDE_ERROR_ABSENT:
        return "this build or this region has no such part";
    case SONDE_ERROR_LOCKED:
        return "the window is locked until reset";
    case SONDE_ERROR_NO_SPACE:
        return "the memory on offer is too small";
    case SONDE_ERROR_FULL:
        return "the injection FIFO is full";
    case SONDE_ERROR_TIMEOUT:
        return "the hardware did not finish within the poll limit";
    case SONDE_ERROR_NO_RECORD:
        return "no whole record of this run is there";
    case SONDE_ERROR_SINK:
        return "the sink refused the data";
    }
    return "unknown error";
}
