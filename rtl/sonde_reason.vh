// Why a buffer is unloaded, as in a trace packet's header in docs/format.md.
// Included inside the modules that need them, each of which uses only some.
/* verilator lint_off UNUSEDPARAM */
localparam [2:0] FULL = 3'd1, EVICTED = 3'd2, ERROR = 3'd3, AGED = 3'd4, FLUSHED = 3'd5;
localparam [2:0] REPORT = 3'd7;
/* verilator lint_on UNUSEDPARAM */
