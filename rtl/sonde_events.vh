// Generated from rtl/sonde_events.rdl by `make registers`. Do not edit.
// Include it inside a module. A member of a group has its offset within one element.

// Each module uses a few of these.
// verilator lint_save
// verilator lint_off UNUSEDPARAM

localparam integer SONDE_CALLS_LAST_ID = 15;
localparam integer SONDE_TASKS_LAST_ID = 23;
localparam integer SONDE_SAMPLES_LAST_ID = 31;
localparam integer SONDE_LOG_LAST_ID = 63;
localparam integer SONDE_SAMPLES_BETWEEN_SETTINGS = 32;
localparam integer SONDE_SAMPLES_MOST_MISSED = 255;
localparam integer SONDE_TASKS_COPY_TAG = 65280;

localparam [7:0] SONDE_CALLS_CALL = 8'd0;
localparam [7:0] SONDE_CALLS_RETURN = 8'd1;
localparam [7:0] SONDE_CALLS_TRAP = 8'd2;
localparam [7:0] SONDE_CALLS_JUMP = 8'd3;
localparam [7:0] SONDE_CALLS_INTERRUPT = 8'd4;
localparam [7:0] SONDE_CALLS_EXCEPTION = 8'd5;
localparam [7:0] SONDE_CALLS_TRAP_RETURN = 8'd6;
localparam [7:0] SONDE_CALLS_CAUSE = 8'd7;
localparam [7:0] SONDE_CALLS_FAULT_ADDRESS = 8'd8;
localparam [7:0] SONDE_CALLS_MISSED = 8'd9;

localparam [7:0] SONDE_TASKS_SWITCH = 8'd16;
localparam [7:0] SONDE_TASKS_END = 8'd17;
localparam [7:0] SONDE_TASKS_INTERRUPT_BEGIN = 8'd18;
localparam [7:0] SONDE_TASKS_INTERRUPT_END = 8'd19;

localparam [7:0] SONDE_SAMPLES_SETTINGS = 8'd24;
localparam [7:0] SONDE_SAMPLES_MISSED = 8'd25;
localparam [7:0] SONDE_SAMPLES_SAMPLE = 8'd192;

localparam [7:0] SONDE_LOG_FIRST = 8'd32;
localparam [7:0] SONDE_LOG_MORE = 8'd48;

localparam integer SONDE_CALLS_EVENT_ID_LSB = 0;
localparam integer SONDE_CALLS_EVENT_ID_WIDTH = 8;
localparam [31:0] SONDE_CALLS_EVENT_ID_MASK = 32'h000000FF;

localparam integer SONDE_TASKS_EVENT_ID_LSB = 0;
localparam integer SONDE_TASKS_EVENT_ID_WIDTH = 8;
localparam [31:0] SONDE_TASKS_EVENT_ID_MASK = 32'h000000FF;

localparam integer SONDE_SAMPLES_EVENT_ID_LSB = 0;
localparam integer SONDE_SAMPLES_EVENT_ID_WIDTH = 8;
localparam [31:0] SONDE_SAMPLES_EVENT_ID_MASK = 32'h000000FF;

localparam integer SONDE_LOG_EVENT_ID_LSB = 0;
localparam integer SONDE_LOG_EVENT_ID_WIDTH = 8;
localparam [31:0] SONDE_LOG_EVENT_ID_MASK = 32'h000000FF;

localparam integer SONDE_SAMPLE_ID_EVENT_LSB = 0;
localparam integer SONDE_SAMPLE_ID_EVENT_WIDTH = 4;
localparam [31:0] SONDE_SAMPLE_ID_EVENT_MASK = 32'h0000000F;
localparam integer SONDE_SAMPLE_ID_SERIES_LSB = 4;
localparam integer SONDE_SAMPLE_ID_SERIES_WIDTH = 1;
localparam [31:0] SONDE_SAMPLE_ID_SERIES_MASK = 32'h00000010;
localparam integer SONDE_SAMPLE_ID_STALLED_LSB = 5;
localparam integer SONDE_SAMPLE_ID_STALLED_WIDTH = 1;
localparam [31:0] SONDE_SAMPLE_ID_STALLED_MASK = 32'h00000020;

localparam integer SONDE_LOG_ID_WORDS_TO_COME_LSB = 0;
localparam integer SONDE_LOG_ID_WORDS_TO_COME_WIDTH = 4;
localparam [31:0] SONDE_LOG_ID_WORDS_TO_COME_MASK = 32'h0000000F;

localparam [31:0] SONDE_UNKNOWN_ADDRESS = 32'hFFFFFFFF;

// verilator lint_restore
