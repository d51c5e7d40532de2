#ifndef TB_TOP_WRITER_H
#define TB_TOP_WRITER_H

#include <stdio.h>

// Writes the Verilog top that joins the module to the bench.
void tb_write_top(FILE *file, const char *parameters);

#endif
