// Model of rtl/adapters/sonde_amount_line.v.
#include "sonde_adapters.h"

unsigned sonde_amount_line_unit(unsigned inc_width, unsigned largest) {
    unsigned unit = 1;
    while (unit * ((1U << inc_width) - 1) < largest)
        unit *= 2;
    return unit;
}

void sonde_amount_line_step(unsigned *sum, unsigned unit, unsigned amount) {
    *sum = *sum % unit + amount;
}
