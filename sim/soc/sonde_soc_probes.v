// What watches one PicoRV32 through RVFI: event lines, the call trace and the PC sampler.
`default_nettype none

module sonde_soc_probes #(
    // The trace channel of the events
    parameter integer CHANNEL = 0
) (
    input wire aclk,
    input wire aresetn,

    input wire rvfi_valid,
    input wire rvfi_trap,
    input wire rvfi_intr,
    input wire [31:0] rvfi_insn,
    input wire [31:0] rvfi_pc_rdata,
    input wire [31:0] rvfi_pc_wdata,
    input wire [31:0] rvfi_rs1_rdata,
    input wire [3:0] rvfi_mem_rmask,
    input wire [3:0] rvfi_mem_wmask,
    // The core waits for memory or a device
    input wire waits,

    // The sampler's registers, on PicoRV32's own kind of bus
    input wire sampler_valid,
    input wire [31:0] sampler_address,
    input wire [31:0] sampler_wdata,
    input wire [3:0] sampler_wstrb,
    output wire sampler_ready,
    output wire [31:0] sampler_rdata,

    // From the low bits up: instructions, loads, stores, branches, taken branches, traps
    output wire [6*4-1:0] lines,
    output wire crashed,

    // Two trace sources: the call trace, then the sampler
    output wire [1:0] trace_valid,
    input wire [1:0] trace_ready,
    output wire [2*8-1:0] trace_channel,
    output wire [2*4-1:0] trace_class,
    output wire [2*8-1:0] trace_id,
    output wire [2*4-1:0] trace_length,
    output wire [2*128-1:0] trace_payload
);
  // As in firmware/soc_capture.h
  localparam integer CLASS_CALLS = 0, CLASS_SAMPLES = 5;

  // ---- Event lines. The probe's own source is not used, since it knows no RETIRQ and no cause.

  sonde_rvfi_probe probe (
      .aclk(aclk),
      .aresetn(aresetn),
      .rvfi_valid(rvfi_valid),
      .rvfi_insn(rvfi_insn),
      .rvfi_trap(rvfi_trap),
      .rvfi_pc_rdata(rvfi_pc_rdata),
      .rvfi_pc_wdata(rvfi_pc_wdata),
      .rvfi_mem_rmask(rvfi_mem_rmask),
      .rvfi_mem_wmask(rvfi_mem_wmask),
      .instructions(lines[0+:4]),
      .loads(lines[4+:4]),
      .stores(lines[8+:4]),
      .branches(lines[12+:4]),
      .taken_branches(lines[16+:4]),
      .traps(lines[20+:4]),
      .trace_ready(1'b1)
  );

  // ---- The call trace. PicoRV32 has no mcause and mtval, but its loads and stores trap only when
  // they are misaligned, so the instruction tells both.

  localparam [31:0] RETIRQ = 32'h0400_000B, ECALL = 32'h0000_0073, EBREAK = 32'h0010_0073;
  wire is_load = rvfi_insn[6:0] == 7'b0000011;
  wire is_store = rvfi_insn[6:0] == 7'b0100011;
  wire is_jump_or_branch = rvfi_insn[6:4] == 3'b110;
  wire [11:0] offset = {rvfi_insn[31:25], is_store ? rvfi_insn[11:7] : rvfi_insn[24:20]};
  wire [31:0] data_address = rvfi_rs1_rdata + {{20{offset[11]}}, offset};

  reg [5:0] cause_code;
  always @* begin
    if (is_load) cause_code = 6'd4;
    else if (is_store) cause_code = 6'd6;
    else if (is_jump_or_branch) cause_code = 6'd0;
    else if (rvfi_insn == ECALL) cause_code = 6'd11;
    else if (rvfi_insn == EBREAK) cause_code = 6'd3;
    else cause_code = 6'd2;
  end

  sonde_call_trace #(
      .CHANNEL(CHANNEL),
      .CLASS(CLASS_CALLS),
      .HAS_CAUSE(1),
      .CUSTOM_TRAP_RETURN(RETIRQ)
  ) calls (
      .aclk(aclk),
      .aresetn(aresetn),
      .retire_valid(rvfi_valid),
      .retire_trap(rvfi_trap),
      .retire_interrupt(rvfi_intr),
      .retire_insn(rvfi_insn),
      .retire_pc(rvfi_pc_rdata),
      .retire_next_pc(rvfi_pc_wdata),
      .cause_valid(rvfi_valid && rvfi_trap),
      .cause_code(cause_code),
      .cause_address(is_load || is_store ? data_address : 32'd0),
      .trigger(crashed),
      .trace_valid(trace_valid[0]),
      .trace_ready(trace_ready[0]),
      .trace_channel(trace_channel[0+:8]),
      .trace_class(trace_class[0+:4]),
      .trace_id(trace_id[0+:8]),
      .trace_length(trace_length[0+:4]),
      .trace_payload(trace_payload[0+:128])
  );

  // ---- The sampler. Its event 1 is a load, and event 2 a cycle of waiting.

  wire loads = rvfi_valid && is_load;
  wire awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready;
  wire [31:0] read_data;

  picorv32_axi_adapter to_axi (
      .clk(aclk),
      .resetn(aresetn),
      .mem_valid(sampler_valid),
      .mem_instr(1'b0),
      .mem_ready(sampler_ready),
      .mem_addr(sampler_address),
      .mem_wdata(sampler_wdata),
      .mem_wstrb(sampler_wstrb),
      .mem_rdata(sampler_rdata),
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

  sonde_pc_sampler #(
      .LINES(2),
      .CHANNEL(CHANNEL),
      .CLASS(CLASS_SAMPLES)
  ) sampler (
      .aclk(aclk),
      .aresetn(aresetn),
      .retire_valid(rvfi_valid),
      .retire_pc(rvfi_pc_rdata),
      .lines({waits, loads}),
      .s_axil_awaddr(sampler_address[7:0]),
      .s_axil_awprot(3'd0),
      .s_axil_awvalid(awvalid),
      .s_axil_awready(awready),
      .s_axil_wdata(sampler_wdata),
      .s_axil_wstrb(sampler_wstrb),
      .s_axil_wvalid(wvalid),
      .s_axil_wready(wready),
      .s_axil_bvalid(bvalid),
      .s_axil_bready(bready),
      .s_axil_araddr(sampler_address[7:0]),
      .s_axil_arprot(3'd0),
      .s_axil_arvalid(arvalid),
      .s_axil_arready(arready),
      .s_axil_rdata(read_data),
      .s_axil_rvalid(rvalid),
      .s_axil_rready(rready),
      .trace_valid(trace_valid[1]),
      .trace_ready(trace_ready[1]),
      .trace_channel(trace_channel[8+:8]),
      .trace_class(trace_class[4+:4]),
      .trace_id(trace_id[8+:8]),
      .trace_length(trace_length[4+:4]),
      .trace_payload(trace_payload[128+:128])
  );
endmodule

`resetall
