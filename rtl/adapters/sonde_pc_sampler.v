// PC sampler: records a core's PC about every PERIOD cycles, or occurrences of an event line, as
// the events of one trace source. docs/events.md defines them.
`default_nettype none

module sonde_pc_sampler #(
    // Event lines to choose from, beside cycles: 1 to 15
    parameter integer LINES = 1,
    // Of the longest period: 8 to 24
    parameter integer PERIOD_BITS = 24,
    // As Sonde's: 1 to 8
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    // Of the events: 0 to 255
    parameter integer CHANNEL = 0,
    // Of the events: 0 to 15
    parameter integer CLASS = 0
) (
    input wire aclk,
    input wire aresetn,

    input wire retire_valid,
    input wire [31:0] retire_pc,
    // Bit n is event n + 1. An occurrence belongs to the instruction that retires then, or next.
    input wire [LINES-1:0] lines,

    input wire [7:0] s_axil_awaddr,
    input wire [2:0] s_axil_awprot,
    input wire s_axil_awvalid,
    output wire s_axil_awready,
    input wire [31:0] s_axil_wdata,
    input wire [3:0] s_axil_wstrb,
    input wire s_axil_wvalid,
    output wire s_axil_wready,
    output wire [1:0] s_axil_bresp,
    output wire s_axil_bvalid,
    input wire s_axil_bready,
    input wire [7:0] s_axil_araddr,
    input wire [2:0] s_axil_arprot,
    input wire s_axil_arvalid,
    output wire s_axil_arready,
    output wire [31:0] s_axil_rdata,
    output wire [1:0] s_axil_rresp,
    output wire s_axil_rvalid,
    input wire s_axil_rready,

    output wire trace_valid,
    input wire trace_ready,
    output wire [7:0] trace_channel,
    output wire [3:0] trace_class,
    output wire [7:0] trace_id,
    output wire [3:0] trace_length,
    output wire [TRACE_PAYLOAD_WORDS*32-1:0] trace_payload
);
  `include "sonde_events.vh"
  `include "sonde_pc_sampler_regs.vh"

  generate
    if (LINES < 1 || LINES > 15) begin : g_bad_lines
      LINES_must_be_1_to_15 unsupported ();
    end
    if (PERIOD_BITS < 8 || PERIOD_BITS > 24) begin : g_bad_period_bits
      PERIOD_BITS_must_be_8_to_24 unsupported ();
    end
    if (TRACE_PAYLOAD_WORDS < 1 || TRACE_PAYLOAD_WORDS > 8) begin : g_bad_payload_words
      TRACE_PAYLOAD_WORDS_must_be_1_to_8 unsupported ();
    end
    if (CHANNEL < 0 || CHANNEL > 255) begin : g_bad_channel
      CHANNEL_must_be_0_to_255 unsupported ();
    end
    if (CLASS < 0 || CLASS > 15) begin : g_bad_class
      CLASS_must_be_0_to_15 unsupported ();
    end
  endgenerate

  // ---- Registers

  localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10;
  localparam integer EVENT_BITS = $clog2(LINES + 1);
  localparam [31:0] PARAMETERS = LINES << SONDE_PC_SAMPLER_PARAMETERS_LINES_LSB |
      PERIOD_BITS << SONDE_PC_SAMPLER_PARAMETERS_PERIOD_BITS_LSB;

  reg enabled_q, series_q;
  reg [EVENT_BITS-1:0] event_q;
  reg [PERIOD_BITS-1:0] period_q;

  // CONTROL as it reads, which is also the word of SETTINGS
  reg [31:0] control;
  always @* begin
    control = 0;
    control[SONDE_PC_SAMPLER_CONTROL_PERIOD_LSB+:PERIOD_BITS] = period_q;
    control[SONDE_PC_SAMPLER_CONTROL_EVENT_LSB+:EVENT_BITS] = event_q;
    control[SONDE_PC_SAMPLER_CONTROL_SERIES_LSB] = series_q;
    control[SONDE_PC_SAMPLER_CONTROL_ENABLE_LSB] = enabled_q;
  end

  wire new_enable = s_axil_wdata[SONDE_PC_SAMPLER_CONTROL_ENABLE_LSB];
  wire [3:0] new_event = s_axil_wdata[SONDE_PC_SAMPLER_CONTROL_EVENT_LSB+:4];
  wire [23:0] new_period = s_axil_wdata[SONDE_PC_SAMPLER_CONTROL_PERIOD_LSB+:24];
  wire settings_fit = {1'b0, new_event} <= LINES[4:0] && new_period >> PERIOD_BITS == 0 &&
      new_period[PERIOD_BITS-1:0] != 0;
  wire to_control = {s_axil_awaddr[7:2], 2'b00} == SONDE_PC_SAMPLER_CONTROL[7:0];
  wire write_allowed = to_control && &s_axil_wstrb && (settings_fit || !new_enable);

  // A write is judged in the cycle before it is taken, which keeps that off the settings' enable.
  reg takes_write_q, write_allowed_q, bvalid_q, write_refused_q;
  wire controls = takes_write_q && write_allowed_q;

  always @(posedge aclk) begin
    takes_write_q <= s_axil_awvalid && s_axil_wvalid && !takes_write_q && !bvalid_q;
    write_allowed_q <= write_allowed;
    bvalid_q <= takes_write_q || (bvalid_q && !s_axil_bready);
    // A write without strobes is the other half of a narrowed 64-bit access.
    if (takes_write_q) write_refused_q <= !write_allowed_q && s_axil_wstrb != 0;

    if (controls) enabled_q <= new_enable;
    if (controls && new_enable) begin
      series_q <= !series_q;
      event_q <= new_event[EVENT_BITS-1:0];
      period_q <= new_period[PERIOD_BITS-1:0];
    end
    if (!aresetn) {takes_write_q, bvalid_q, enabled_q, series_q, event_q, period_q} <= 0;
  end

  reg rvalid_q, read_refused_q;
  reg [31:0] rdata_q;

  always @(posedge aclk) begin
    rvalid_q <= aresetn && (rvalid_q ? !s_axil_rready : s_axil_arvalid);
    if (!rvalid_q) begin
      read_refused_q <= s_axil_araddr[7:4] != 0;
      case ({
        s_axil_araddr[7:2], 2'b00
      })
        SONDE_PC_SAMPLER_ID[7:0]: rdata_q <= SONDE_PC_SAMPLER_ID_RESET;
        SONDE_PC_SAMPLER_VERSION[7:0]: rdata_q <= SONDE_PC_SAMPLER_VERSION_RESET;
        SONDE_PC_SAMPLER_PARAMETERS[7:0]: rdata_q <= PARAMETERS;
        SONDE_PC_SAMPLER_CONTROL[7:0]: rdata_q <= control;
        default: rdata_q <= 0;
      endcase
    end
  end

  assign s_axil_awready = takes_write_q;
  assign s_axil_wready = takes_write_q;
  assign s_axil_bvalid = bvalid_q;
  assign s_axil_bresp = write_refused_q ? SLVERR : OKAY;
  assign s_axil_arready = !rvalid_q;
  assign s_axil_rvalid = rvalid_q;
  assign s_axil_rdata = rdata_q;
  assign s_axil_rresp = read_refused_q ? SLVERR : OKAY;

  // ---- When a sample falls due

  // The first interval begins a cycle after the write, when the new period is there.
  reg restart_q;
  always @(posedge aclk) restart_q <= aresetn && controls;

  wire [LINES:0] events = {lines, 1'b1};
  wire falls_due;

  sonde_sample_interval #(
      .PERIOD_BITS(PERIOD_BITS)
  ) interval (
      .aclk(aclk),
      .aresetn(aresetn),
      .period(period_q),
      .restart(restart_q),
      .occurs(enabled_q && !restart_q && events[event_q]),
      .ends(falls_due)
  );

  // ---- The sample. It waits for an instruction to retire, but not beyond the next sample.

  reg waiting_q, sample_q, stalled_q;
  reg [31:0] pc_q;  // of the latest instruction

  wire pushed_out = waiting_q && falls_due;
  wire finds_its_instruction = (waiting_q || falls_due) && retire_valid;

  always @(posedge aclk) begin
    sample_q <= finds_its_instruction || pushed_out;
    waiting_q <= pushed_out || ((waiting_q || falls_due) && !retire_valid);
    stalled_q <= !retire_valid;
    if (retire_valid) pc_q <= retire_pc;
    // No sample may go out under settings that are not its own.
    if (controls || !aresetn) {sample_q, waiting_q} <= 2'b00;
    if (!aresetn) pc_q <= SONDE_UNKNOWN_ADDRESS;
  end

  // ---- The source. A sample has one cycle. SETTINGS and MISSED wait for a free one with room.

  reg settings_due_q;
  reg [$clog2(SONDE_SAMPLES_BETWEEN_SETTINGS)-1:0] samples_q;
  reg [7:0] missed_q;  // stops at its largest value

  wire offers_settings = !sample_q && settings_due_q;
  wire offers_missed = !sample_q && !settings_due_q && missed_q != 0;

  always @(posedge aclk) begin
    if (sample_q) samples_q <= samples_q + 1'b1;
    if (offers_settings && trace_ready) settings_due_q <= 1'b0;
    if (controls || (sample_q && &samples_q)) settings_due_q <= 1'b1;
    if (sample_q && !trace_ready && !(&missed_q)) missed_q <= missed_q + 1'b1;
    if (offers_missed && trace_ready) missed_q <= 0;
    if (!aresetn) {settings_due_q, samples_q, missed_q} <= 0;
  end

  reg [7:0] sample_id;
  always @* begin
    sample_id = SONDE_SAMPLES_SAMPLE;
    sample_id[SONDE_SAMPLE_ID_EVENT_LSB+:EVENT_BITS] = event_q;
    sample_id[SONDE_SAMPLE_ID_SERIES_LSB] = series_q;
    sample_id[SONDE_SAMPLE_ID_STALLED_LSB] = stalled_q;
  end

  wire [31:0] word = sample_q ? pc_q : settings_due_q ? control : {24'd0, missed_q};

  assign trace_valid = sample_q || offers_settings || offers_missed;
  assign trace_channel = CHANNEL[7:0];
  assign trace_class = CLASS[3:0];
  assign trace_id = sample_q ? sample_id :
      settings_due_q ? SONDE_SAMPLES_SETTINGS : SONDE_SAMPLES_MISSED;
  assign trace_length = 4'd1;
  assign trace_payload = {{(TRACE_PAYLOAD_WORDS - 1) * 32{1'b0}}, word};

  wire unused =
      &{1'b0, s_axil_awaddr[1:0], s_axil_awprot, s_axil_wdata, s_axil_araddr[1:0], s_axil_arprot};
endmodule

`resetall
