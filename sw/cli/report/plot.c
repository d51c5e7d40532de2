#include "plot.h"

void curve_spread(struct curve *curve, const struct axis *axis, uint64_t first, uint64_t last,
                  double above, double below) {
    double from = axis_place(axis, first), to = axis_place(axis, last);
    for (unsigned bin = axis_bin(axis, first), end = axis_bin(axis, last); bin <= end; bin++) {
        double left = from > bin ? from : bin, right = to < bin + 1 ? to : bin + 1;
        double share = to > from ? (right - left) / (to - from) : 1;
        curve->above[bin] += share * above;
        curve->below[bin] += share * below;
    }
}

struct label short_number(double value) {
    static const char *const prefixes[] = {"", " k", " M", " G", " T"};
    size_t prefix = 0;
    for (; value >= 999.5 && prefix < 4; prefix++)
        value /= 1000;
    return label("%.3g%s", value, prefixes[prefix]);
}

void plot_row_begin(struct output *out, const char *name, const char *note, unsigned height) {
    put_text(out, "<div class=\"row\"><div class=\"name\" title=\"");
    put_html(out, name);
    put_text(out, "\"><b>");
    put_html(out, name);
    put_text(out, "</b> <span>");
    put_html(out, note);
    put_format(out, "</span></div><div class=\"plot\" style=\"height:%upx\">", height);
}

void plot_row_end(struct output *out) {
    put_text(out, "</div></div>\n");
}

static void begin_svg(struct output *out, const char *style) {
    put_format(out, "<svg class=\"%s\" viewBox=\"0 0 %d 100\" preserveAspectRatio=\"none\">", style,
               BINS);
}

// Steps, with a break wherever a bin has no value. `closed` takes each stretch down to the floor.
static void put_steps(struct output *out, const struct curve *curve, double top, bool closed) {
    put_format(out, "<path class=\"%s\" d=\"", closed ? "area" : "line");
    for (unsigned i = 0; i < BINS; i++) {
        if (curve->below[i] <= 0)
            continue;
        double y = 99 - 90 * curve->above[i] / curve->below[i] / top;
        if (i == 0 || curve->below[i - 1] <= 0)
            put_format(out, "M%u %.1f", i, closed ? 100 : y);
        put_format(out, "V%.1fh1", y);
        if (closed && (i + 1 == BINS || curve->below[i + 1] <= 0))
            put_text(out, "V100z");
    }
    put_text(out, "\"/>");
}

void plot_curve(struct output *out, const struct curve *curve, const char *style) {
    double top = 0;
    for (unsigned i = 0; i < BINS; i++)
        if (curve->below[i] > 0 && curve->above[i] / curve->below[i] > top)
            top = curve->above[i] / curve->below[i];
    begin_svg(out, style);
    put_steps(out, curve, top > 0 ? top : 1, true);
    put_steps(out, curve, top > 0 ? top : 1, false);
    put_format(out, "</svg><i class=\"top\">%s</i><i class=\"zero\">0</i>", short_number(top).text);
}

void hatching_add(struct hatching *hatching, const struct axis *axis, uint64_t first,
                  uint64_t last) {
    for (unsigned bin = axis_bin(axis, first); bin <= axis_bin(axis, last); bin++)
        hatching->bin[bin] = true;
}

struct hatching hatching_of_gaps(const struct axis *axis, unsigned source, unsigned category) {
    struct hatching hatching = {0};
    for (size_t i = 0; i < axis->found->gaps; i++) {
        const struct sonde_gap *gap = &axis->found->gap[i];
        if (gap->last > axis->first &&
            sonde_gap_touches(gap, source == SONDE_GAP_ANY ? gap->source : source,
                              category == SONDE_GAP_ANY ? gap->category : category))
            hatching_add(&hatching, axis, gap->first, gap->last);
    }
    return hatching;
}

void plot_hatching(struct output *out, const struct hatching *hatching) {
    for (unsigned first = 0, end; first < BINS; first = end + 1) {
        for (end = first; end < BINS && hatching->bin[end];)
            end++;
        if (end > first)
            put_format(out, "<s style=\"left:%.1f%%;width:%.1f%%\"></s>", 100.0 * first / BINS,
                       100.0 * (end - first) / BINS);
    }
}

static unsigned bit_length(uint64_t value) {
    unsigned bits = 0;
    for (; value; value >>= 1)
        bits++;
    return bits;
}

void plot_heat(struct output *out, const uint64_t *counts, uint64_t most) {
    begin_svg(out, "heat");
    for (unsigned i = 0; i < BINS; i++)
        if (counts[i])
            put_format(out,
                       "<rect x=\"%u\" width=\"1\" height=\"100\" opacity=\"%.2f\">"
                       "<title>%s</title></rect>",
                       i, 0.1 + 0.9 * bit_length(counts[i]) / bit_length(most),
                       grouped(counts[i]).text);
    put_text(out, "</svg>");
}

// The smallest of 1, 2, 5, 10, 20 and so on that gives at most ten ticks.
static double tick_step(double length) {
    double step = 1;
    for (unsigned i = 0; length / step > 10; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

void plot_axis(struct output *out, const struct axis *axis) {
    static const char *const units[] = {"ns", "&micro;s", "ms", "s"};
    const char *unit = "cycles";
    double first = (double)axis->first, length = axis->cycles;
    if (axis->rate_hz) {
        double scale = 1e9 / (double)axis->rate_hz;
        size_t i = 0;
        for (; i < 3 && length * scale >= 5000; i++)
            scale /= 1000;
        unit = units[i];
        first *= scale;
        length *= scale;
    }
    // Far from time 0 the labels would not fit, so they count from the left edge.
    bool relative = first > 1e4 * length;
    first = relative ? 0 : first;
    put_format(out, "<div class=\"row axis\"><div class=\"name\"><span>%s%s%s</span></div><div>",
               unit, relative ? " after cycle " : "", relative ? grouped(axis->first).text : "");
    double step = tick_step(length);
    for (uint64_t n = (uint64_t)(first / step); (double)n * step <= first + length; n++) {
        double tick = (double)n * step;
        if (tick >= first)
            put_format(out, "<i style=\"left:%.2f%%\">%.10g</i>", 100 * (tick - first) / length,
                       tick);
    }
    bool marked[BINS] = {false};
    for (size_t i = 0; i < axis->found->triggers; i++) {
        uint64_t time = axis->found->trigger[i].time;
        if (time >= axis->first && !marked[axis_bin(axis, time)])
            put_format(
                out,
                "<i class=\"bad\" style=\"left:%.2f%%;top:-9px\" title=\"trigger\">&#9650;</i>",
                axis_place(axis, time) * 100 / BINS);
        marked[axis_bin(axis, time)] |= time >= axis->first;
    }
    put_text(out, "</div></div>\n");
}
