// Generated from rtl/sonde_pc_sampler_regs.rdl by `make registers`. Do not edit.
// Include it inside a module. A member of a group has its offset within one element.

// Each module uses a few of these.
// verilator lint_save
// verilator lint_off UNUSEDPARAM

localparam integer SONDE_PC_SAMPLER_ID = 'h0;
localparam integer SONDE_PC_SAMPLER_ID_WORD = 0;
localparam [31:0] SONDE_PC_SAMPLER_ID_RESET = 32'h53435053;
localparam integer SONDE_PC_SAMPLER_ID_MAGIC_LSB = 0;
localparam integer SONDE_PC_SAMPLER_ID_MAGIC_WIDTH = 32;
localparam [31:0] SONDE_PC_SAMPLER_ID_MAGIC_MASK = 32'hFFFFFFFF;

localparam integer SONDE_PC_SAMPLER_VERSION = 'h4;
localparam integer SONDE_PC_SAMPLER_VERSION_WORD = 1;
localparam [31:0] SONDE_PC_SAMPLER_VERSION_RESET = 32'h00010000;
localparam integer SONDE_PC_SAMPLER_VERSION_MINOR_LSB = 0;
localparam integer SONDE_PC_SAMPLER_VERSION_MINOR_WIDTH = 16;
localparam [31:0] SONDE_PC_SAMPLER_VERSION_MINOR_MASK = 32'h0000FFFF;
localparam integer SONDE_PC_SAMPLER_VERSION_MAJOR_LSB = 16;
localparam integer SONDE_PC_SAMPLER_VERSION_MAJOR_WIDTH = 16;
localparam [31:0] SONDE_PC_SAMPLER_VERSION_MAJOR_MASK = 32'hFFFF0000;

localparam integer SONDE_PC_SAMPLER_PARAMETERS = 'h8;
localparam integer SONDE_PC_SAMPLER_PARAMETERS_WORD = 2;
localparam integer SONDE_PC_SAMPLER_PARAMETERS_LINES_LSB = 0;
localparam integer SONDE_PC_SAMPLER_PARAMETERS_LINES_WIDTH = 4;
localparam [31:0] SONDE_PC_SAMPLER_PARAMETERS_LINES_MASK = 32'h0000000F;
localparam integer SONDE_PC_SAMPLER_PARAMETERS_PERIOD_BITS_LSB = 8;
localparam integer SONDE_PC_SAMPLER_PARAMETERS_PERIOD_BITS_WIDTH = 5;
localparam [31:0] SONDE_PC_SAMPLER_PARAMETERS_PERIOD_BITS_MASK = 32'h00001F00;

localparam integer SONDE_PC_SAMPLER_CONTROL = 'hC;
localparam integer SONDE_PC_SAMPLER_CONTROL_WORD = 3;
localparam [31:0] SONDE_PC_SAMPLER_CONTROL_RESET = 32'h00000000;
localparam integer SONDE_PC_SAMPLER_CONTROL_PERIOD_LSB = 0;
localparam integer SONDE_PC_SAMPLER_CONTROL_PERIOD_WIDTH = 24;
localparam [31:0] SONDE_PC_SAMPLER_CONTROL_PERIOD_MASK = 32'h00FFFFFF;
localparam integer SONDE_PC_SAMPLER_CONTROL_EVENT_LSB = 24;
localparam integer SONDE_PC_SAMPLER_CONTROL_EVENT_WIDTH = 4;
localparam [31:0] SONDE_PC_SAMPLER_CONTROL_EVENT_MASK = 32'h0F000000;
localparam integer SONDE_PC_SAMPLER_CONTROL_SERIES_LSB = 28;
localparam integer SONDE_PC_SAMPLER_CONTROL_SERIES_WIDTH = 1;
localparam [31:0] SONDE_PC_SAMPLER_CONTROL_SERIES_MASK = 32'h10000000;
localparam integer SONDE_PC_SAMPLER_CONTROL_ENABLE_LSB = 31;
localparam integer SONDE_PC_SAMPLER_CONTROL_ENABLE_WIDTH = 1;
localparam [31:0] SONDE_PC_SAMPLER_CONTROL_ENABLE_MASK = 32'h80000000;

// verilator lint_restore
