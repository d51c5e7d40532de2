// Writes the Verilog around a bench's module. It moves each signal to or from the place that its
// field has in the C struct, so that nothing is converted at run time.
#include "tb_signals.h"
#include "tb_top_writer.h"

#include <string.h>

static const struct tb_signal *signals_end(void) {
    return tb_signals.signal + tb_signals.count;
}

static FILE *out;

static bool is_port(const struct tb_signal *signal) {
    return signal->group == NULL && !signal->skip;
}

// The range of its declaration. A single bit has none, so that viewers show its plain name.
static const char *range_of(const struct tb_signal *signal) {
    static char text[24];
    unsigned width = signal->width * signal->elements;
    snprintf(text, sizeof text, "[%u:0] ", width - 1);
    return width > 1 ? text : "";
}

// The signal's value, gathered from a vector that holds a struct.
static void write_gather(const struct tb_signal *signal, const char *vector) {
    for (unsigned i = signal->elements; i-- > 0;) {
        fprintf(out, "%s%s[%zu +: %u]", i + 1 == signal->elements ? "{" : ", ", vector,
                8 * (tb_signal_offset(signal) + i * signal->element_bytes), signal->width);
    }
    fputs("};\n", out);
}

static void write_scatter(const struct tb_signal *signal, const char *vector) {
    for (unsigned i = 0; i < signal->elements; i++) {
        fprintf(out, "%s%s[%zu +: %u]", i == 0 ? "    {" : ", ", vector,
                8 * (tb_signal_offset(signal) + (signal->elements - 1 - i) * signal->element_bytes),
                signal->width);
    }
    if (signal->group != NULL) {
        fprintf(out, "} = dut.%s.%s;\n", signal->instance, signal->name);
    } else {
        fprintf(out, "} = %s;\n", signal->name);
    }
}

static void write_instance(const char *parameters) {
    fprintf(out, "  %s ", tb_bench.module);
    const char *separator = "#(";
    const char *at = parameters + strspn(parameters, " ");
    for (; *at != '\0' && !tb_built_with(TB_BUILD_NETLIST); at += strspn(at, " ")) {
        int name = (int)strcspn(at, "=");
        int all = (int)strcspn(at, " ");
        fprintf(out, "%s\n    .%.*s(%.*s)", separator, name, at, all - name - 1, at + name + 1);
        separator = ",";
        at += all;
    }
    fprintf(out, "%sdut (\n    .%s(%s)", *separator == ',' ? "\n  ) " : "", tb_bench.clock,
            tb_bench.clock);
    for (const struct tb_signal *s = tb_signals.signal; s < signals_end(); s++) {
        if (is_port(s)) {
            fprintf(out, ",\n    .%s(%s)", s->name, s->name);
        } else if (s->skip && tb_built_with(TB_BUILD_NETLIST)) {
            ptrdiff_t n = s - tb_signals.signal;
            fprintf(out, ",\n    .\\%s.%s (tb_count_%td)", s->instance, s->name, n);
            fprintf(out, ",\n    .\\%s.%s.i (tb_count_%td + tb_skip_%td)", s->instance, s->name, n,
                    n);
        }
    }
    fputs("\n  );\n", out);
}

// Icarus calls system functions where Verilator calls imported ones.
static const char *call_prefix(void) {
    return tb_built_with(TB_BUILD_ICARUS) ? "$" : "";
}

static void write_vectors(const char *parameters) {
    size_t outputs = (tb_bench.expected_bytes + 3) / 4 * 32 - 1;
    size_t inputs = (tb_signals.input_bytes + 3) / 4 * 32 - 1;
    fprintf(out, "  reg [%zu:0] tb_outputs = 0, tb_expected = 0;\n", outputs);
    fprintf(out, "  reg [%zu:0] tb_inputs = 0;\n", inputs);
    if (!tb_built_with(TB_BUILD_ICARUS)) {
        const char *import = "  import \"DPI-C\" function";
        fprintf(out, "%s void tb_sim_open(string parameters, int options);\n", import);
        fprintf(out, "%s int tb_sim_cycle(bit [%zu:0] outputs, output bit [%zu:0] inputs);\n",
                import, outputs, inputs);
        fprintf(out, "%s int tb_sim_watch(bit [%zu:0] outputs, bit [%zu:0] inputs);\n", import,
                outputs, inputs);
        fprintf(out, "%s void tb_sim_expected(output bit [%zu:0] expected);\n", import, outputs);
    }
    unsigned options = 0;
    for (unsigned option = 1; option <= TB_BUILD_MODEL; option <<= 1) {
        options |= tb_built_with(option) ? option : 0;
    }
    fprintf(out, "  initial %stb_sim_open(\"%s\", %u);\n", call_prefix(), parameters, options);
}

static void write_exchange(const char *edge, const char *clock) {
    fprintf(out, "  always @(%s %s) begin\n", edge, clock);
    for (const struct tb_signal *s = tb_signals.signal; s < signals_end(); s++) {
        if (!s->input || tb_passive()) {
            write_scatter(s, s->input ? "tb_inputs" : "tb_outputs");
        }
    }
    fprintf(out, "    if (%stb_sim_%s(tb_outputs, tb_inputs) != 0) $finish;\n", call_prefix(),
            tb_passive() ? "watch" : "cycle");
    if (tb_built_with(TB_BUILD_WAVES)) {
        fprintf(out, "    %stb_sim_expected(tb_expected);\n", call_prefix());
    }
    fputs("  end\n", out);
}

// A module with the same ports as the bench's, to take its place in a larger design.
static void write_wrapper(const char *parameters) {
    fprintf(out, "module %s_watched (\n  input wire %s", tb_bench.module, tb_bench.clock);
    for (const struct tb_signal *s = tb_signals.signal; s < signals_end(); s++) {
        if (is_port(s)) {
            fprintf(out, ",\n  %s wire %s%s", s->input ? "input" : "output", range_of(s), s->name);
        }
    }
    fputs("\n);\n", out);
    write_instance(parameters);
    write_vectors(parameters);
    write_exchange("posedge", tb_bench.clock);
}

// Cycle n begins at 10n ns. Its outputs are sampled a picosecond later, so that the model's values
// line up with the RTL's.
static void write_waves(void) {
    for (const struct tb_signal *s = tb_signals.signal; s < signals_end(); s++) {
        if (!s->input) {
            fprintf(out, "  wire %smodel_%s%s%s = ", range_of(s), s->group != NULL ? s->group : "",
                    s->group != NULL ? "_" : "", s->name);
            write_gather(s, "tb_expected");
        }
    }
    fprintf(out,
            "  reg [63:0] cycle = 0;\n"
            "  always @(posedge %s) cycle <= cycle + 1;\n"
            "  reg tb_sample = 0;\n"
            "  initial forever begin\n"
            "    #0.001 tb_sample = 1;\n"
            "    #9.999 tb_sample = 0;\n"
            "  end\n"
            "  reg [8*1024-1:0] tb_waves;\n"
            "  initial if ($value$plusargs(\"waves=%%s\", tb_waves)) begin\n"
            "    $dumpfile(tb_waves);\n"
            "    $dumpvars(0, tb_top);\n"
            "  end\n",
            tb_bench.clock);
}

static void declare_skip(const struct tb_signal *skip) {
    ptrdiff_t n = skip - tb_signals.signal;
    fprintf(out, "  reg %stb_skip_%td = 0;\n", range_of(skip), n);
    if (tb_built_with(TB_BUILD_NETLIST)) {
        fprintf(out, "  wire %stb_count_%td;\n", range_of(skip), n);
    }
}

// One event follows the edge's own assignments. An event for each register would slow Verilator.
static void write_skips(void) {
    fprintf(out, "  reg tb_skipped = 0;\n  always @(posedge %s) if (0", tb_bench.clock);
    for (const struct tb_signal *s = tb_signals.signal; s < signals_end(); s++) {
        if (s->skip) {
            fprintf(out, "\n    || tb_inputs[%zu +: %u] != 0", 8 * tb_signal_offset(s), s->width);
        }
    }
    fputs(") tb_skipped <= !tb_skipped;\n  always @(posedge tb_skipped or negedge tb_skipped) "
          "begin\n",
          out);
    for (const struct tb_signal *s = tb_signals.signal; s < signals_end(); s++) {
        if (s->skip) {
            fprintf(out, "    dut.%s.%s <= dut.%s.%s + tb_skip_%td;\n", s->instance, s->name,
                    s->instance, s->name, s - tb_signals.signal);
        }
    }
    fputs("  end\n", out);
}

static void write_top(const char *parameters) {
    const char *clock = tb_bench.clock;
    fprintf(out, "module tb_top;\n  reg %s = 0;\n", clock);
    write_vectors(parameters);
    for (const struct tb_signal *s = tb_signals.signal; s < signals_end(); s++) {
        if (s->skip) {
            declare_skip(s);
        } else if (is_port(s)) {
            const char *initial = *(const uint8_t *)s->field != 0 ? " = 1" : " = 0";
            fprintf(out, "  %s %s%s%s;\n", s->input ? "reg" : "wire", range_of(s), s->name,
                    s->input ? initial : "");
        }
    }
    write_instance(parameters);
    fprintf(out, "  always @(posedge %s) begin\n", clock);
    for (const struct tb_signal *s = tb_signals.signal; s < signals_end(); s++) {
        if (s->skip) {
            fprintf(out, "    tb_skip_%td <= ", s - tb_signals.signal);
        } else if (s->input) {
            fprintf(out, "    %s <= ", s->name);
        }
        if (s->input) {
            write_gather(s, "tb_inputs");
        }
    }
    fputs("  end\n", out);
    if (!tb_built_with(TB_BUILD_NETLIST)) {
        write_skips();
    }
    fputs("  reg tb_middle = 0;\n", out);
    fprintf(out, "  initial forever begin\n    #5 %s = 0;\n    tb_middle = 1;\n", clock);
    fprintf(out, "    #5 %s = 1;\n    tb_middle = 0;\n  end\n", clock);
    if (tb_built_with(TB_BUILD_WAVES)) {
        write_waves();
    }
    write_exchange("posedge", tb_built_with(TB_BUILD_WAVES) ? "tb_sample" : "tb_middle");
}

void tb_write_top(FILE *file, const char *parameters) {
    out = file;
    fputs("// Generated from the signals that the bench declares.\n`timescale 1ns / 1ps\n", out);
    if (tb_passive()) {
        write_wrapper(parameters);
    } else {
        write_top(parameters);
    }
    fputs("endmodule\n", out);
}
