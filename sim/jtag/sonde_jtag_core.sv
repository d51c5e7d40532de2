// A CV32E40P with its RAM, the RISC-V debug module and its JTAG port. The core's other accesses and
// the debug module's share one bus. firmware/link.ld gives the address map.
`default_nettype none

module sonde_jtag_core (
    input wire aclk,
    input wire aresetn,
    input wire tck,
    input wire tms,
    input wire tdi,
    output wire tdo,

    // An access lasts until `bus_ready`. A read has no `bus_wstrb`
    output wire bus_valid,
    output wire [31:0] bus_address,
    output wire [31:0] bus_wdata,
    output wire [3:0] bus_wstrb,
    input wire bus_ready,
    input wire [31:0] bus_rdata,

    output wire retire_valid,
    output wire retire_trap,
    output wire [31:0] retire_pc,
    output wire [31:0] retire_insn,
    // From the low bit up: instructions, loads, stores, branches, taken branches
    output wire [4:0] lines,
    output wire loads
);
  localparam integer RAM_WORDS = 16384;
  localparam [3:0] RAM = 4'h0, DEBUG = 4'h1;
  localparam [31:0] DEBUG_ROM = {DEBUG, 28'h800};

  // ---- The core. A master waits for its grant, and has the answer a cycle later.

  wire fetch_request, data_request, data_write, halt_request;
  wire [31:0] fetch_address, data_address, data_wdata, module_rdata;
  wire [3:0] data_lanes;
  wire fetch_grant, data_grant;
  reg fetch_answer_q, data_answer_q, fetch_from_module_q, data_from_module_q;
  reg [31:0] instruction_q, data_q;

  cv32e40p_core cpu (
      .clk_i(aclk),
      .rst_ni(aresetn),
      .pulp_clock_en_i(1'b0),
      .scan_cg_en_i(1'b0),
      .boot_addr_i(32'h100),
      .mtvec_addr_i(32'h0),
      .dm_halt_addr_i(DEBUG_ROM),
      .dm_exception_addr_i(DEBUG_ROM + 8),
      .hart_id_i(32'd0),
      .instr_req_o(fetch_request),
      .instr_gnt_i(fetch_grant),
      .instr_rvalid_i(fetch_answer_q),
      .instr_addr_o(fetch_address),
      .instr_rdata_i(fetch_from_module_q ? module_rdata : instruction_q),
      .data_req_o(data_request),
      .data_gnt_i(data_grant),
      .data_rvalid_i(data_answer_q),
      .data_we_o(data_write),
      .data_be_o(data_lanes),
      .data_addr_o(data_address),
      .data_wdata_o(data_wdata),
      .data_rdata_i(data_from_module_q ? module_rdata : data_q),
      .apu_gnt_i(1'b0),
      .apu_rvalid_i(1'b0),
      .apu_result_i(32'd0),
      .apu_flags_i(5'd0),
      .irq_i(32'd0),
      .debug_req_i(halt_request),
      .fetch_enable_i(1'b1)
  );

  // The core has no port for these. Once an instruction leaves its decode stage, it will retire.
  assign retire_trap = cpu.id_stage_i.is_decoding_o && cpu.id_stage_i.illegal_insn_dec;
  assign retire_valid = cpu.id_stage_i.minstret || retire_trap;
  assign retire_pc = cpu.pc_id;
  assign retire_insn = cpu.id_stage_i.instr;
  assign loads = cpu.id_stage_i.minstret && retire_insn[6:0] == 7'b0000011;
  assign lines = {
    cpu.mhpmevent_branch_taken,
    cpu.mhpmevent_branch,
    cpu.mhpmevent_store,
    cpu.mhpmevent_load,
    cpu.mhpmevent_minstret
  };

  // ---- The debug module, which the core sees as a memory

  dm::dmi_req_t request;
  dm::dmi_resp_t response;
  wire dmi_resetn, request_valid, request_ready, response_valid, response_ready;
  wire debug_request, debug_write, debug_grant;
  wire [31:0] debug_address, debug_wdata;
  wire [3:0] debug_lanes;
  reg debug_answer_q;
  reg [31:0] debug_data_q;

  wire data_to_module = data_request && data_address[31:28] == DEBUG;
  wire fetch_to_module = fetch_request && fetch_address[31:28] == DEBUG;
  assign fetch_grant = fetch_request && !(fetch_to_module && data_to_module);

  dmi_jtag #(
      .IdcodeValue(32'h1000_0001)
  ) port (
      .clk_i(aclk),
      .rst_ni(aresetn),
      .testmode_i(1'b0),
      .dmi_rst_no(dmi_resetn),
      .dmi_req_o(request),
      .dmi_req_valid_o(request_valid),
      .dmi_req_ready_i(request_ready),
      .dmi_resp_i(response),
      .dmi_resp_ready_o(response_ready),
      .dmi_resp_valid_i(response_valid),
      .tck_i(tck),
      .tms_i(tms),
      .trst_ni(aresetn),
      .td_i(tdi),
      .td_o(tdo)
  );

  dm_top debug_module (
      .clk_i(aclk),
      .rst_ni(aresetn),
      .testmode_i(1'b0),
      .debug_req_o(halt_request),
      .unavailable_i(1'b0),
      .hartinfo_i(dm::hartinfo_t'({8'd0, 4'd2, 3'd0, 1'b1, dm::DataCount, dm::DataAddr})),
      .slave_req_i(data_to_module || fetch_to_module),
      .slave_we_i(data_to_module && data_write),
      .slave_addr_i(data_to_module ? data_address : fetch_address),
      .slave_be_i(data_lanes),
      .slave_wdata_i(data_wdata),
      .slave_rdata_o(module_rdata),
      .master_req_o(debug_request),
      .master_add_o(debug_address),
      .master_we_o(debug_write),
      .master_wdata_o(debug_wdata),
      .master_be_o(debug_lanes),
      .master_gnt_i(debug_grant),
      .master_r_valid_i(debug_answer_q),
      .master_r_rdata_i(debug_data_q),
      .dmi_rst_ni(dmi_resetn),
      .dmi_req_valid_i(request_valid),
      .dmi_req_ready_o(request_ready),
      .dmi_req_i(request),
      .dmi_resp_valid_o(response_valid),
      .dmi_resp_ready_i(response_ready),
      .dmi_resp_o(response)
  );

  // ---- The RAM is the core's alone, so the debugger does not slow it. The bus stays with a master
  // until its access is over.

  reg [31:0] ram[RAM_WORDS];
  reg core_has_bus_q, debug_has_bus_q;

  wire data_to_ram = data_request && data_address[31:28] == RAM;
  wire data_to_bus = data_request && !data_to_ram && !data_to_module;
  wire [3:0] data_wstrb = data_write ? data_lanes : 4'd0;

  assign bus_valid = core_has_bus_q || debug_has_bus_q;
  assign bus_address = debug_has_bus_q ? debug_address : data_address;
  assign bus_wdata = debug_has_bus_q ? debug_wdata : data_wdata;
  assign bus_wstrb = !debug_has_bus_q ? data_wstrb : debug_write ? debug_lanes : 4'd0;
  assign debug_grant = debug_has_bus_q && bus_ready;
  assign data_grant = data_to_ram || data_to_module || core_has_bus_q && bus_ready;

  always @(posedge aclk) begin
    for (int lane = 0; lane < 4; lane++) begin
      if (data_to_ram && data_wstrb[lane])
        ram[data_address[15:2]][8*lane+:8] <= data_wdata[8*lane+:8];
    end
    instruction_q <= ram[fetch_address[15:2]];
    data_q <= data_to_ram ? ram[data_address[15:2]] : bus_rdata;
    debug_data_q <= bus_rdata;
    {fetch_from_module_q, data_from_module_q} <= {fetch_to_module, data_to_module};
    {fetch_answer_q, data_answer_q, debug_answer_q} <= {fetch_grant, data_grant, debug_grant};
    debug_has_bus_q <= bus_valid ? debug_has_bus_q && !bus_ready : debug_request;
    core_has_bus_q <= bus_valid ? core_has_bus_q && !bus_ready : data_to_bus && !debug_request;
    if (!aresetn)
      {fetch_answer_q, data_answer_q, debug_answer_q, debug_has_bus_q, core_has_bus_q} <= 0;
  end
endmodule

`resetall
