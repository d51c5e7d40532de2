// 6 KiB of RAM for the core and for Sonde, which it serves an access or a burst at a time.
// The page at 0x1000 is whole, for the trace ring. The other 2 KiB repeat below and above it, so
// any 6 KiB around that page are one stretch of memory.
//
// Sonde's bursts are all of whole words and INCR, so this takes only the AXI signals that vary.
`default_nettype none

module sonde_hx8k_ram (
    input wire clk,
    input wire resetn,
    // For both ports
    output wire [31:0] rdata,

    input wire valid,
    input wire [12:2] address,
    input wire [31:0] wdata,
    input wire [3:0] wstrb,
    output wire ready,

    input wire [12:2] s_axi_awaddr,
    input wire s_axi_awvalid,
    output wire s_axi_awready,
    input wire [31:0] s_axi_wdata,
    input wire s_axi_wlast,
    input wire s_axi_wvalid,
    output wire s_axi_wready,
    output wire s_axi_bvalid,
    input wire s_axi_bready,
    input wire [12:2] s_axi_araddr,
    input wire [7:0] s_axi_arlen,
    input wire s_axi_arvalid,
    output wire s_axi_arready,
    output wire s_axi_rlast,
    output wire s_axi_rvalid,
    input wire s_axi_rready
);
  localparam [2:0] IDLE = 3'd0, CORE = 3'd1, CORE_DONE = 3'd2, WRITE = 3'd3, WRITTEN = 3'd4;
  localparam [2:0] READ = 3'd5, READ_DONE = 3'd6;

  reg [2:0] state_q;
  reg [12:2] address_q;
  reg [7:0] beats_q;  // of a read, after this one

  // The core goes first. It is slow enough to leave Sonde most cycles.
  assign s_axi_awready = state_q == IDLE && !valid;
  assign s_axi_arready = s_axi_awready && !s_axi_awvalid;
  assign s_axi_wready = state_q == WRITE;
  assign s_axi_bvalid = state_q == WRITTEN;
  assign s_axi_rvalid = state_q == READ_DONE;
  assign s_axi_rlast = beats_q == 0;
  assign ready = state_q == CORE_DONE;

  wire writes_beat = s_axi_wvalid && s_axi_wready;
  wire reads_beat = s_axi_rvalid && s_axi_rready;

  always @(posedge clk) begin
    case (state_q)
      IDLE: state_q <= valid ? CORE : s_axi_awvalid ? WRITE : s_axi_arvalid ? READ : IDLE;
      CORE: state_q <= CORE_DONE;
      WRITE: if (writes_beat && s_axi_wlast) state_q <= WRITTEN;
      WRITTEN: if (s_axi_bready) state_q <= IDLE;
      READ: state_q <= READ_DONE;
      READ_DONE: if (reads_beat) state_q <= s_axi_rlast ? IDLE : READ;
      default: state_q <= IDLE;
    endcase
    if (state_q == IDLE) begin
      address_q <= valid ? address : s_axi_awvalid ? s_axi_awaddr : s_axi_araddr;
      beats_q <= s_axi_arlen;
    end else if (writes_beat || reads_beat) begin
      address_q[11:2] <= address_q[11:2] + 1'b1;  // no burst leaves its page
      beats_q <= beats_q - 1'b1;
    end
    if (!resetn) state_q <= IDLE;
  end

  wire [3:0] writes = state_q == CORE ? wstrb : {4{writes_beat}};
  wire [31:0] write_data = state_q == CORE ? wdata : s_axi_wdata;
  wire in_page = address_q[12];
  wire [31:0] page_rdata, rest_rdata;

  assign rdata = in_page ? page_rdata : rest_rdata;

  genvar lane;
  generate
    for (lane = 0; lane < 4; lane = lane + 1) begin : g_lane
      sonde_ram #(
          .WIDTH(8),
          .DEPTH(1024)
      ) page (
          .clk(clk),
          .write(writes[lane] && in_page),
          .write_addr(address_q[11:2]),
          .write_data(write_data[8*lane+:8]),
          .read(1'b1),
          .read_addr(address_q[11:2]),
          .read_data(page_rdata[8*lane+:8])
      );

      sonde_ram #(
          .WIDTH(8),
          .DEPTH(512)
      ) rest (
          .clk(clk),
          .write(writes[lane] && !in_page),
          .write_addr(address_q[10:2]),
          .write_data(write_data[8*lane+:8]),
          .read(1'b1),
          .read_addr(address_q[10:2]),
          .read_data(rest_rdata[8*lane+:8])
      );
    end
  endgenerate
endmodule

`resetall
