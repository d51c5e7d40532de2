// One PicoRV32 with its private memory, its stimulus port and its probes.
// firmware/soc.h gives the address map.
`default_nettype none

module sonde_soc_core #(
    // The trace channel of the probes' events
    parameter integer CHANNEL = 0
) (
    input wire aclk,
    input wire aresetn,
    // Low holds the core itself in reset
    input wire runs,
    input wire irq,
    input wire [31:0] options,
    // Another master has the memory, so fetches, loads and stores wait
    input wire ram_busy,
    output wire trap,
    output wire exited,
    output wire [31:0] exit_code,

    // Accesses to the upper half of the address space
    output wire bus_valid,
    output wire [31:0] bus_address,
    output wire [31:0] bus_wdata,
    output wire [3:0] bus_wstrb,
    input wire bus_ready,
    input wire [31:0] bus_rdata,

    // The PC sampler's registers
    input wire sampler_valid,
    input wire [31:0] sampler_address,
    input wire [31:0] sampler_wdata,
    input wire [3:0] sampler_wstrb,
    output wire sampler_ready,
    output wire [31:0] sampler_rdata,

    // A pulse after the call trace has told of a trap
    output wire crashed,
    // From the low bits up: cycles, instructions, loads, stores, branches, taken branches, traps
    output wire [7*4-1:0] lines,

    // Three trace sources: the stimulus port, the call trace and the sampler
    output wire [2:0] trace_valid,
    input wire [2:0] trace_ready,
    output wire [3*8-1:0] trace_channel,
    output wire [3*4-1:0] trace_class,
    output wire [3*8-1:0] trace_id,
    output wire [3*4-1:0] trace_length,
    output wire [3*128-1:0] trace_payload
);
  localparam integer RAM_WORDS = 16384;
  localparam [1:0] EXIT = 2'd0, PAUSE = 2'd1;

  wire valid, ready, stimulus_ready;
  wire [31:0] rdata, stimulus_rdata;
  wire rvfi_valid, rvfi_trap, rvfi_intr;
  wire [31:0] rvfi_insn, rvfi_pc_rdata, rvfi_pc_wdata, rvfi_rs1_rdata;
  wire [3:0] rvfi_mem_rmask, rvfi_mem_wmask;

  picorv32 #(
      .ENABLE_MUL(1),
      .ENABLE_DIV(1),
      .ENABLE_IRQ(1),
      .LATCHED_IRQ(32'h0000_0007)  // Sonde's interrupts are levels
  ) cpu (
      .clk(aclk),
      .resetn(aresetn && runs),
      .trap(trap),
      .irq({28'd0, irq, 3'd0}),
      .mem_valid(valid),
      .mem_ready(ready),
      .mem_addr(bus_address),
      .mem_wdata(bus_wdata),
      .mem_wstrb(bus_wstrb),
      .mem_rdata(rdata),
      .pcpi_wr(1'b0),
      .pcpi_rd(32'd0),
      .pcpi_wait(1'b0),
      .pcpi_ready(1'b0),
      .rvfi_valid(rvfi_valid),
      .rvfi_insn(rvfi_insn),
      .rvfi_trap(rvfi_trap),
      .rvfi_intr(rvfi_intr),
      .rvfi_rs1_rdata(rvfi_rs1_rdata),
      .rvfi_pc_rdata(rvfi_pc_rdata),
      .rvfi_pc_wdata(rvfi_pc_wdata),
      .rvfi_mem_rmask(rvfi_mem_rmask),
      .rvfi_mem_wmask(rvfi_mem_wmask)
  );

  // ---- Memory and the core's own registers, with no wait states of their own

  reg [31:0] ram[0:RAM_WORDS-1];
  reg [31:0] paused_q, exit_code_q;
  reg exited_q;

  wire to_ram = valid && bus_address[31:28] == 4'h0 && !ram_busy;
  wire to_registers = valid && bus_address[31:28] == 4'h1;
  wire to_stimulus = valid && bus_address[31:28] == 4'h4;
  wire pausing = to_registers && bus_address[3:2] == PAUSE && paused_q != bus_wdata;
  wire [13:0] ram_word = bus_address[15:2];

  assign bus_valid = valid && bus_address[31];
  assign ready = to_ram || to_registers && !pausing || stimulus_ready || bus_valid && bus_ready;
  assign rdata = to_ram ? ram[ram_word] :
      to_registers ? options : to_stimulus ? stimulus_rdata : bus_rdata;
  assign exited = exited_q;
  assign exit_code = exit_code_q;

  integer lane;
  always @(posedge aclk) begin
    for (lane = 0; lane < 4; lane = lane + 1) begin
      if (to_ram && bus_wstrb[lane]) ram[ram_word][8*lane+:8] <= bus_wdata[8*lane+:8];
    end
    paused_q <= pausing ? paused_q + 1 : 0;
    if (to_registers && bus_address[3:2] == EXIT) {exited_q, exit_code_q} <= {1'b1, bus_wdata};
    if (!aresetn) {exited_q, exit_code_q} <= 0;
  end

  // ---- Source 0: stores become events

  wire awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready;
  wire [31:0] read_data;

  picorv32_axi_adapter to_axi (
      .clk(aclk),
      .resetn(aresetn),
      .mem_valid(to_stimulus),
      .mem_instr(1'b0),
      .mem_ready(stimulus_ready),
      .mem_addr(bus_address),
      .mem_wdata(bus_wdata),
      .mem_wstrb(bus_wstrb),
      .mem_rdata(stimulus_rdata),
      .mem_axi_awvalid(awvalid),
      .mem_axi_awready(awready),
      .mem_axi_wvalid(wvalid),
      .mem_axi_wready(wready),
      .mem_axi_bvalid(bvalid),
      .mem_axi_bready(bready),
      .mem_axi_arvalid(arvalid),
      .mem_axi_arready(arready),
      .mem_axi_rvalid(rvalid),
      .mem_axi_rready(rready),
      .mem_axi_rdata(read_data)
  );

  // No core drains the ring, so without a timeout a full one would hang this core.
  sonde_stimulus #(
      .TIMEOUT(256)
  ) stimulus (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_axil_awaddr(bus_address[25:0]),
      .s_axil_awprot(3'd0),
      .s_axil_awvalid(awvalid),
      .s_axil_awready(awready),
      .s_axil_wdata(bus_wdata),
      .s_axil_wstrb(bus_wstrb),
      .s_axil_wvalid(wvalid),
      .s_axil_wready(wready),
      .s_axil_bvalid(bvalid),
      .s_axil_bready(bready),
      .s_axil_araddr(bus_address[25:0]),
      .s_axil_arprot(3'd0),
      .s_axil_arvalid(arvalid),
      .s_axil_arready(arready),
      .s_axil_rdata(read_data),
      .s_axil_rvalid(rvalid),
      .s_axil_rready(rready),
      .trace_valid(trace_valid[0]),
      .trace_ready(trace_ready[0]),
      .trace_channel(trace_channel[0+:8]),
      .trace_class(trace_class[0+:4]),
      .trace_id(trace_id[0+:8]),
      .trace_length(trace_length[0+:4]),
      .trace_payload(trace_payload[0+:128])
  );

  // ---- Sources 1 and 2, and the event lines: what the core retires

  wire waits = valid && !ready;
  assign lines[0+:4] = {3'd0, aresetn && runs};

  sonde_soc_probes #(
      .CHANNEL(CHANNEL)
  ) probes (
      .aclk(aclk),
      .aresetn(aresetn),
      .rvfi_valid(rvfi_valid),
      .rvfi_trap(rvfi_trap),
      .rvfi_intr(rvfi_intr),
      .rvfi_insn(rvfi_insn),
      .rvfi_pc_rdata(rvfi_pc_rdata),
      .rvfi_pc_wdata(rvfi_pc_wdata),
      .rvfi_rs1_rdata(rvfi_rs1_rdata),
      .rvfi_mem_rmask(rvfi_mem_rmask),
      .rvfi_mem_wmask(rvfi_mem_wmask),
      .waits(waits),
      .sampler_valid(sampler_valid),
      .sampler_address(sampler_address),
      .sampler_wdata(sampler_wdata),
      .sampler_wstrb(sampler_wstrb),
      .sampler_ready(sampler_ready),
      .sampler_rdata(sampler_rdata),
      .crashed(crashed),
      .lines(lines[4+:24]),
      .trace_valid(trace_valid[1+:2]),
      .trace_ready(trace_ready[1+:2]),
      .trace_channel(trace_channel[8+:16]),
      .trace_class(trace_class[4+:8]),
      .trace_id(trace_id[8+:16]),
      .trace_length(trace_length[4+:8]),
      .trace_payload(trace_payload[128+:256])
  );
endmodule

`resetall
