// Runs a SoC of litex_systems.py, in a folder that holds its firmware as sim_rom.init.
//
//   +mode=N +iterations=N +data_bytes=N +sample_event=N +sample_period=N   firmware's settings
//   +cycles=N      fails after so many; 0 is never
//   +bridge=PATH   makes PATH a link to a pseudo-terminal, which carries LiteX's UART bridge
//
// It prints firmware's console, and writes capture.bin and truth.csv.
module sonde_litex_top;
  import "DPI-C" function void bridge_open(input string path);
  import "DPI-C" function int bridge_receive();
  import "DPI-C" function void bridge_send(input byte unsigned data);

  logic clock = 0;
  always #5 clock = !clock;

  function automatic int unsigned setting(string name, int unsigned usual);
    int unsigned value = usual;
    void'($value$plusargs({name, "=%d"}, value));
    return value;
  endfunction

  int unsigned mode = setting("mode", 0);
  int unsigned iterations = setting("iterations", 1);
  int unsigned data_bytes = setting("data_bytes", 2000);
  int unsigned sample_event = setting("sample_event", 0);
  int unsigned sample_period = setting("sample_period", 0);
  int unsigned most_cycles = setting("cycles", 50_000_000);

  // A register of firmware's, and above it a bit that is high after each write
  localparam int WRITTEN = 32;
  wire [WRITTEN:0] console, capture, measuring, finish;
  wire to_host_valid, from_host_ready;
  wire [7:0] to_host;
  int from_host = -1;

  sim soc (
      .sys_clk(clock),
      .sim_trace(),
      .settings_mode(mode),
      .settings_iterations(iterations),
      .settings_data_bytes(data_bytes),
      .settings_sample_event(sample_event),
      .settings_sample_period(sample_period),
      .reports_console(console),
      .reports_capture(capture),
      .reports_measuring(measuring),
      .reports_finish(finish),
      .bridge_source_valid(to_host_valid),
      .bridge_source_ready(1'b1),
      .bridge_source_data(to_host),
      .bridge_sink_valid(from_host >= 0),
      .bridge_sink_ready(from_host_ready),
      .bridge_sink_data(from_host[7:0])
  );

  // ---- The bridge

  string bridge_path;
  bit has_bridge = $value$plusargs("bridge=%s", bridge_path) != 0;
  initial if (has_bridge) bridge_open(bridge_path);

  always @(posedge clock) begin
    if (has_bridge && to_host_valid) bridge_send(to_host);
    if (has_bridge && (from_host < 0 || from_host_ready)) from_host <= bridge_receive();
  end

  // ---- The truth: what each address cost while firmware was measuring. It comes from inside the
  // core, and not through Sonde's tap. A cycle belongs to the next instruction that retires.

  longint unsigned cycles_of[int unsigned], retired_of[int unsigned], misses_of[int unsigned];

`ifdef SONDE_LITEX_VEXRISCV
  wire [31:0] pc = soc.VexRiscv.lastStagePc;
  wire begins_refill = soc.VexRiscv.dataCache_1.stageB_loaderValid &&
      !soc.VexRiscv.dataCache_1.loader_valid;
  longint unsigned waited = 0;
  always @(posedge clock) begin
    if (measuring[0]) begin
      waited++;
      if (soc.VexRiscv.lastStageIsFiring) begin
        cycles_of[pc] += waited;
        retired_of[pc]++;
        waited = 0;
      end
      if (begins_refill) misses_of[pc]++;
    end
  end
`endif

  function automatic void write_truth();
    int file;
    file = $fopen("truth.csv", "w");
    $fdisplay(file, "pc,cycles,retired,misses");
    foreach (cycles_of[address]) begin
      $fdisplay(file, "%0d,%0d,%0d,%0d", address, cycles_of[address], retired_of[address],
                misses_of[address]);
    end
    $fclose(file);
  endfunction

  // ---- Firmware's reports

  int capture_file;
  initial capture_file = $fopen("capture.bin", "wb");

  int unsigned cycle = 0;

  always @(posedge clock) begin
    cycle <= cycle + 1;
    if (console[WRITTEN]) $write("%c", console[7:0]);
    if (capture[WRITTEN]) $fwrite(capture_file, "%u", capture[31:0]);
    if (finish[WRITTEN]) begin
      $fclose(capture_file);
      write_truth();
      $display("Firmware ended with status %0d after %0d cycles", finish[31:0], cycle);
      $finish;
    end
    if (most_cycles != 0 && cycle == most_cycles) $fatal(1, "firmware did not end");
  end
endmodule
