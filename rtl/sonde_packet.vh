// Operations and completion codes of injection packets, as in docs/format.md.
// Included inside the modules that need them, each of which uses only some.
/* verilator lint_off UNUSEDPARAM */
localparam [1:0] COPY = 2'd1, LOAD = 2'd2, SAMPLE = 2'd3;
localparam [3:0] OK = 4'd1, BAD_OPERATION = 4'd2, BAD_RANGE = 4'd3, BAD_ALIGNMENT = 4'd4;
localparam [3:0] BAD_PERIOD = 4'd5, BAD_RING = 4'd6, BUSY = 4'd7, BAD_ADDRESS = 4'd8;
localparam [3:0] FETCH_ERROR = 4'd9, READ_ERROR = 4'd10, WRITE_ERROR = 4'd11;
/* verilator lint_on UNUSEDPARAM */
