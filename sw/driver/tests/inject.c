// An out-of-line sonde_inject, whose instructions check.sh counts.
#include "sonde.h"

enum sonde_error inject(struct sonde_fifo *fifo, const struct sonde_packet *packet);

enum sonde_error inject(struct sonde_fifo *fifo, const struct sonde_packet *packet) {
    return sonde_inject(fifo, packet);
}
