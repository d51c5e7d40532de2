// The shared memory: 256 KiB with an AXI4 port for Sonde and a port without wait states for core 1.
// It serves one read and one write burst at a time, and counts their bytes for comparison with
// the monitor.
`default_nettype none

module sonde_soc_memory (
    input wire aclk,
    input wire aresetn,

    input wire [17:3] awaddr,
    input wire awvalid,
    output wire awready,
    input wire [63:0] wdata,
    input wire [7:0] wstrb,
    input wire wlast,
    input wire wvalid,
    output wire wready,
    output wire bvalid,
    input wire bready,
    input wire [17:3] araddr,
    input wire [7:0] arlen,
    input wire arvalid,
    output wire arready,
    output reg [63:0] rdata,
    output wire rlast,
    output wire rvalid,
    input wire rready,
    // The AXI4 port is in the data phase of a burst
    output wire burst_moves,

    input wire [17:2] core_address,
    input wire [31:0] core_wdata,
    input wire [3:0] core_wstrb,
    output wire [31:0] core_rdata
);
  localparam integer WORDS = 32768;
  localparam [3:0] LATENCY = 4'd12;
  localparam [1:0] IDLE = 2'd0, DATA = 2'd1, DELAY = 2'd2, RESPOND = 2'd3;

  reg [63:0] ram[0:WORDS-1];
  reg [1:0] write_state_q, read_state_q;
  reg [3:0] write_delay_q, read_delay_q;
  reg [14:0] write_word_q, read_word_q;
  reg [7:0] beats_left_q;
  reg [31:0] bytes_written_q, bytes_read_q;

  assign awready = write_state_q == IDLE;
  assign wready = write_state_q == DATA;
  assign bvalid = write_state_q == RESPOND;
  assign arready = read_state_q == IDLE;
  assign rvalid = read_state_q == DATA;
  assign rlast = beats_left_q == 0;
  assign burst_moves = wready || rvalid;
  assign core_rdata = ram[core_address[17:3]][32*core_address[2]+:32];

  wire [7:0] core_lanes = {4'd0, core_wstrb} << 4 * core_address[2];
  reg [31:0] bytes_written_d;
  integer lane;

  always @* begin
    bytes_written_d = bytes_written_q;
    for (lane = 0; lane < 8; lane = lane + 1) begin
      if (wvalid && wready && wstrb[lane]) bytes_written_d = bytes_written_d + 1;
    end
  end

  always @(posedge aclk) begin : writes
    integer i;
    for (i = 0; i < 8; i = i + 1) begin
      if (wvalid && wready && wstrb[i]) ram[write_word_q][8*i+:8] <= wdata[8*i+:8];
      if (core_lanes[i]) ram[core_address[17:3]][8*i+:8] <= core_wdata[8*(i%4)+:8];
    end
    bytes_written_q <= bytes_written_d;
    write_delay_q <= write_state_q == DELAY ? write_delay_q + 1'b1 : 4'd1;
    if (awready) write_word_q <= awaddr;
    if (wvalid && wready) write_word_q <= write_word_q + 1'b1;
    case (write_state_q)
      IDLE: if (awvalid) write_state_q <= DATA;
      DATA: if (wvalid && wlast) write_state_q <= DELAY;
      DELAY: if (write_delay_q == LATENCY) write_state_q <= RESPOND;
      default: if (bready) write_state_q <= IDLE;
    endcase
    if (!aresetn) {write_state_q, bytes_written_q} <= {IDLE, 32'd0};
  end

  wire delay_ends = read_state_q == DELAY && read_delay_q == LATENCY;

  always @(posedge aclk) begin
    read_delay_q <= read_state_q == DELAY ? read_delay_q + 1'b1 : 4'd1;
    if (arready) {read_word_q, beats_left_q} <= {araddr, arlen};
    if (delay_ends || rvalid && rready) begin
      rdata <= ram[read_word_q];
      read_word_q <= read_word_q + 1'b1;
    end
    if (rvalid && rready) begin
      beats_left_q <= beats_left_q - 1'b1;
      bytes_read_q <= bytes_read_q + 8;
    end
    case (read_state_q)
      IDLE: if (arvalid) read_state_q <= DELAY;
      DELAY: if (delay_ends) read_state_q <= DATA;
      default: if (rready && rlast) read_state_q <= IDLE;
    endcase
    if (!aresetn) {read_state_q, bytes_read_q} <= {IDLE, 32'd0};
  end
endmodule

`resetall
