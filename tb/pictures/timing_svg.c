#include "timing_svg.h"

#include "tb_check.h"

#include <stdio.h>
#include <string.h>

enum { NAMES = 150, CYCLE = 16, TOP = 34, ROW = 26, HEIGHT = 16, MARGIN = 12 };

static struct timing_row *row_named(struct timing *timing, const char *name) {
    unsigned i = 0;
    while (i < timing->rows && strcmp(timing->row[i].name, name) != 0) {
        i++;
    }
    CHECK(i < TIMING_MAX_ROWS && timing->cycles < TIMING_MAX_CYCLES);
    timing->rows += i == timing->rows;
    timing->row[i].name = name;
    return &timing->row[i];
}

void timing_wire(struct timing *timing, const char *name, bool high) {
    row_named(timing, name)->high[timing->cycles] = high;
}

void timing_bus(struct timing *timing, const char *name, bool valid, const char *label) {
    struct timing_row *row = row_named(timing, name);
    row->is_bus = true;
    snprintf(row->label[timing->cycles], TIMING_LABEL_BYTES, "%s", valid ? label : "");
}

static unsigned x_of(unsigned cycle) {
    return NAMES + cycle * CYCLE;
}

static void draw_wire(FILE *svg, const struct timing_row *row, unsigned cycles, unsigned y) {
    fprintf(svg, "<path class=\"wire\" d=\"M%u %u", x_of(0), row->high[0] ? y : y + HEIGHT);
    for (unsigned c = 1; c < cycles; c++) {
        if (row->high[c] != row->high[c - 1]) {
            fprintf(svg, "H%uV%u", x_of(c), row->high[c] ? y : y + HEIGHT);
        }
    }
    fprintf(svg, "H%u\"/>\n", x_of(cycles));
}

// A label that is wider than its box goes to the right of it.
static void draw_bus(FILE *svg, const struct timing_row *row, unsigned cycles, unsigned y) {
    fprintf(svg, "<path class=\"grid\" d=\"M%u %uH%u\"/>\n", x_of(0), y + HEIGHT / 2, x_of(cycles));
    for (unsigned first = 0, end = 1; first < cycles; first = end++) {
        const char *label = row->label[first];
        while (end < cycles && strcmp(row->label[end], label) == 0) {
            end++;
        }
        if (*label != '\0') {
            unsigned width = (end - first) * CYCLE;
            bool fits = 7 * strlen(label) <= width;
            fprintf(svg, "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%d\" rx=\"3\"/>\n",
                    x_of(first), y, width, HEIGHT);
            fprintf(svg, "<text x=\"%u\" y=\"%u\" class=\"%s\">%s</text>\n",
                    x_of(first) + (fits ? width / 2 : width + 4), y + 12, fits ? "mid" : "beside",
                    label);
        }
    }
}

void timing_write_svg(const struct timing *timing, const char *title, const char *path) {
    FILE *svg = fopen(path, "w");
    CHECK_MSG(svg != NULL, "cannot write %s", path);
    unsigned width = x_of(timing->cycles) + MARGIN;
    unsigned height = TOP + timing->rows * ROW;
    fprintf(svg,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
            "viewBox=\"0 0 %u %u\">\n<title>%s</title>\n"
            "<style>text{font:11px monospace;fill:#222}.mid{text-anchor:middle}"
            ".beside{stroke:#fff;stroke-width:4;paint-order:stroke}.grid{stroke:#ddd}"
            ".wire{fill:none;stroke:#1f5fa8;stroke-width:1.5}rect{fill:#dcebfa;stroke:#1f5fa8}"
            "</style>\n<path fill=\"#fff\" d=\"M0 0H%uV%uH0z\"/>\n"
            "<text x=\"%d\" y=\"20\">cycle</text>\n",
            width, height, width, height, title, width, height, MARGIN);
    for (unsigned c = timing->origin; c < timing->cycles; c += 5) {
        fprintf(svg, "<path class=\"grid\" d=\"M%u %dV%u\"/>\n", x_of(c), TOP - 8, height - 4);
        fprintf(svg, "<text x=\"%u\" y=\"20\" class=\"mid\">%u</text>\n", x_of(c) + CYCLE / 2,
                c - timing->origin);
    }
    for (unsigned i = 0; i < timing->rows; i++) {
        const struct timing_row *row = &timing->row[i];
        unsigned y = TOP + i * ROW;
        fprintf(svg, "<text x=\"%d\" y=\"%u\">%s</text>\n", MARGIN, y + 12, row->name);
        (row->is_bus ? draw_bus : draw_wire)(svg, row, timing->cycles, y);
    }
    fputs("</svg>\n", svg);
    CHECK_MSG(fclose(svg) == 0, "cannot write %s", path);
}
