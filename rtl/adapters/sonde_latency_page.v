// The register page of a latency monitor. rtl/sonde_latency_regs.rdl has the map.
`default_nettype none

module sonde_latency_page #(
    parameter integer ADDR_WIDTH = 32,
    parameter integer HAS_RANGE = 1,
    parameter integer BINS = 14,
    parameter integer LATENCY_BITS = 16,
    // What it can time: reads in bit 0, writes in bit 1, and both together in bit 2
    parameter [2:0] CAN_TIME = 3'b111
) (
    input wire aclk,
    input wire aresetn,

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

    // Enabled, and CONTROL is not being written, so that nothing is timed under two settings
    output wire watching,
    output reg [1:0] directions,  // reads in bit 0, writes in bit 1
    output reg linear,
    output reg [2:0] shift,
    output reg [7:0] offset,
    output reg [LATENCY_BITS-1:0] hang_cycles,
    output wire [ADDR_WIDTH-1:0] first_address,
    output wire [ADDR_WIDTH-1:0] last_address,

    input wire timed,
    input wire [LATENCY_BITS:0] latency,
    input wire hang
);
  `include "sonde_latency_regs.vh"

  localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10;
  localparam integer RANGE_BITS = HAS_RANGE * ADDR_WIDTH;
  localparam [63:0] RANGE_MASK = ~({64{1'b1}} << RANGE_BITS);
  localparam [31:0] PARAMETERS = BINS << SONDE_LATENCY_PARAMETERS_BINS_LSB |
      LATENCY_BITS << SONDE_LATENCY_PARAMETERS_LATENCY_BITS_LSB |
      RANGE_BITS << SONDE_LATENCY_PARAMETERS_RANGE_BITS_LSB |
      {29'd0, CAN_TIME} << SONDE_LATENCY_PARAMETERS_READS_LSB;

  // ---- Writes. One is judged in the cycle before it is taken, which keeps that off the enables.

  wire [7:0] write_offset = {s_axil_awaddr[7:2], 2'b00};
  wire [1:0] new_directions = s_axil_wdata[SONDE_LATENCY_CONTROL_READS_LSB+:2];
  wire directions_fit = ({&new_directions, new_directions} & ~CAN_TIME) == 0;
  wire hang_fits = (s_axil_wdata & SONDE_LATENCY_HANG_CYCLES_MASK) >> LATENCY_BITS == 0;

  localparam integer CONTROL = 0, HANG = 1, LONGEST = 2, FIRST = 3, LAST = 5;  // bits of `target`
  reg [6:0] target;
  always @* begin
    target = 0;
    case (write_offset)
      SONDE_LATENCY_CONTROL[7:0]: target[CONTROL] = directions_fit;
      SONDE_LATENCY_HANG[7:0]: target[HANG] = hang_fits;
      SONDE_LATENCY_LONGEST[7:0]: target[LONGEST] = 1'b1;
      SONDE_LATENCY_FIRST_LO[7:0]: target[FIRST] = 1'b1;
      SONDE_LATENCY_FIRST_HI[7:0]: target[FIRST+1] = 1'b1;
      SONDE_LATENCY_LAST_LO[7:0]: target[LAST] = 1'b1;
      SONDE_LATENCY_LAST_HI[7:0]: target[LAST+1] = 1'b1;
      default: ;
    endcase
  end

  reg takes_write_q, bvalid_q, write_refused_q;
  reg [6:0] writes_q;
  wire judges_write = s_axil_awvalid && s_axil_wvalid && !takes_write_q && !bvalid_q;

  always @(posedge aclk) begin
    takes_write_q <= judges_write;
    writes_q <= judges_write && &s_axil_wstrb ? target : 0;
    bvalid_q <= takes_write_q || (bvalid_q && !s_axil_bready);
    // A write without strobes is the other half of a narrowed 64-bit access.
    if (takes_write_q) write_refused_q <= writes_q == 0 && s_axil_wstrb != 0;
    if (!aresetn) {takes_write_q, writes_q, bvalid_q} <= 0;
  end

  reg enabled_q, hung_q;
  reg [LATENCY_BITS:0] longest_q;
  reg [63:0] first_q, last_q;  // synthesis keeps the bits of RANGE_MASK

  always @(posedge aclk) begin
    if (writes_q[CONTROL]) begin
      directions <= new_directions;
      linear <= s_axil_wdata[SONDE_LATENCY_CONTROL_LINEAR_LSB];
      shift <= s_axil_wdata[SONDE_LATENCY_CONTROL_SHIFT_LSB+:3];
      offset <= s_axil_wdata[SONDE_LATENCY_CONTROL_OFFSET_LSB+:8];
      enabled_q <= s_axil_wdata[SONDE_LATENCY_CONTROL_ENABLE_LSB];
    end
    if (writes_q[HANG]) hang_cycles <= s_axil_wdata[LATENCY_BITS-1:0];
    if (writes_q[FIRST]) first_q[31:0] <= s_axil_wdata;
    if (writes_q[FIRST+1]) first_q[63:32] <= s_axil_wdata;
    if (writes_q[LAST]) last_q[31:0] <= s_axil_wdata;
    if (writes_q[LAST+1]) last_q[63:32] <= s_axil_wdata;

    if (timed && latency > longest_q) longest_q <= latency;
    if (hang) hung_q <= 1'b1;
    if (writes_q[LONGEST] || !aresetn) {longest_q, hung_q} <= 0;
    if (!aresetn) begin
      {directions, linear, shift, offset, enabled_q, hang_cycles, first_q} <= 0;
      last_q <= {64{1'b1}};
    end
  end

  wire [63:0] first = first_q & RANGE_MASK, last = last_q & RANGE_MASK;

  assign watching = enabled_q && !writes_q[CONTROL];
  assign first_address = first[ADDR_WIDTH-1:0];
  assign last_address = last[ADDR_WIDTH-1:0];

  // ---- Reads

  wire [7:0] read_offset = {s_axil_araddr[7:2], 2'b00};
  reg [31:0] word;
  always @* begin
    word = 0;
    case (read_offset)
      SONDE_LATENCY_ID[7:0]: word = SONDE_LATENCY_ID_RESET;
      SONDE_LATENCY_VERSION[7:0]: word = SONDE_LATENCY_VERSION_RESET;
      SONDE_LATENCY_PARAMETERS[7:0]: word = PARAMETERS;
      SONDE_LATENCY_CONTROL[7:0]: begin
        word[SONDE_LATENCY_CONTROL_READS_LSB+:2] = directions;
        word[SONDE_LATENCY_CONTROL_LINEAR_LSB] = linear;
        word[SONDE_LATENCY_CONTROL_SHIFT_LSB+:3] = shift;
        word[SONDE_LATENCY_CONTROL_OFFSET_LSB+:8] = offset;
        word[SONDE_LATENCY_CONTROL_ENABLE_LSB] = enabled_q;
      end
      SONDE_LATENCY_HANG[7:0]: word[LATENCY_BITS-1:0] = hang_cycles;
      SONDE_LATENCY_LONGEST[7:0]: begin
        word[LATENCY_BITS:0] = longest_q;
        word[SONDE_LATENCY_LONGEST_HUNG_LSB] = hung_q;
      end
      SONDE_LATENCY_FIRST_LO[7:0]: word = first[31:0];
      SONDE_LATENCY_FIRST_HI[7:0]: word = first[63:32];
      SONDE_LATENCY_LAST_LO[7:0]: word = last[31:0];
      SONDE_LATENCY_LAST_HI[7:0]: word = last[63:32];
      default: ;
    endcase
  end

  reg rvalid_q, read_refused_q;
  reg [31:0] rdata_q;

  always @(posedge aclk) begin
    rvalid_q <= aresetn && (rvalid_q ? !s_axil_rready : s_axil_arvalid);
    if (!rvalid_q) {rdata_q, read_refused_q} <= {word, read_offset > SONDE_LATENCY_LAST_HI[7:0]};
  end

  assign s_axil_awready = takes_write_q;
  assign s_axil_wready = takes_write_q;
  assign s_axil_bvalid = bvalid_q;
  assign s_axil_bresp = write_refused_q ? SLVERR : OKAY;
  assign s_axil_arready = !rvalid_q;
  assign s_axil_rvalid = rvalid_q;
  assign s_axil_rdata = rdata_q;
  assign s_axil_rresp = read_refused_q ? SLVERR : OKAY;

  wire unused = &{1'b0, s_axil_awaddr[1:0], s_axil_awprot, s_axil_araddr[1:0], s_axil_arprot};
endmodule

`resetall
