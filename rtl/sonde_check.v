// Stops elaboration on an unsupported parameter, by asking for a module that does not exist and
// whose name says what is wrong. Unlike $error, that fails in every tool.
`default_nettype none

// With a width of 0, Verilator gives up on the other modules before it looks for missing ones. It
// finds a condition that is no constant earlier, and names the wire.
`ifdef VERILATOR
`define SONDE_REFUSE(rule) \
  wire rule; \
  if (rule) begin : g_stop \
  end
`else
`define SONDE_REFUSE(rule) rule u_stop ();
`endif

module sonde_check #(
    parameter integer COUNTERS = 64,
    parameter integer EVENTS_PER_COUNTER = 4,
    parameter integer INC_WIDTH = 4,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_CHANNELS = 16,
    parameter integer TRACE_CLASSES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_QUEUE_DEPTH = 16,
    parameter integer TRACE_BUFFERS = 16,
    parameter integer TRACE_BUFFER_BYTES = 256,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_ID_WIDTH = 1,
    parameter integer AXI_MAX_BURST = 256,
    parameter integer AXI_MAX_OUTSTANDING = 32,
    parameter integer EXTERNAL_TIME = 0,
    parameter integer TRACE_COMPRESS = 0,
    parameter integer NO_FORMAT_1 = 0,
    parameter integer NO_RECORDER = 0,
    parameter integer PLAIN_COUNTERS = 0,
    parameter integer FIXED_WINDOW_PAGES = 0,
    parameter integer FIXED_WINDOW_FIRST = 0
) ();

  function automatic between(input integer value, input integer least, input integer most);
    between = value >= least && value <= most;
  endfunction

  function automatic power_between(input integer value, input integer least, input integer most);
    power_between = between(value, least, most) && (value & value - 1) == 0;
  endfunction

  // A fixed window is aligned to its size, and within the address space.
  localparam WINDOW_IS_PLACED = FIXED_WINDOW_PAGES == 0 ? FIXED_WINDOW_FIRST == 0 :
      FIXED_WINDOW_FIRST >= 0 && (FIXED_WINDOW_FIRST & FIXED_WINDOW_PAGES - 1) == 0 &&
      FIXED_WINDOW_FIRST >> AXI_ADDR_WIDTH - 12 == 0;

  generate
    if (COUNTERS != 0 && !power_between(COUNTERS, 4, 1024)) begin : g_counters
      `SONDE_REFUSE(COUNTERS_must_be_0_or_a_power_of_two_from_4_to_1024)
    end
    if (!between(EVENTS_PER_COUNTER, 1, 16)) begin : g_events_per_counter
      `SONDE_REFUSE(EVENTS_PER_COUNTER_must_be_from_1_to_16)
    end
    if (!between(INC_WIDTH, 1, 8)) begin : g_inc_width
      `SONDE_REFUSE(INC_WIDTH_must_be_from_1_to_8)
    end
    if (!between(INJECTION_FIFOS, 1, 8)) begin : g_injection_fifos
      `SONDE_REFUSE(INJECTION_FIFOS_must_be_from_1_to_8)
    end
    if (!between(TRACE_SOURCES, 0, 16)) begin : g_trace_sources
      `SONDE_REFUSE(TRACE_SOURCES_must_be_from_0_to_16)
    end
    if (!between(TRACE_CHANNELS, 1, 256)) begin : g_trace_channels
      `SONDE_REFUSE(TRACE_CHANNELS_must_be_from_1_to_256)
    end
    if (!between(TRACE_CLASSES, 1, 16)) begin : g_trace_classes
      `SONDE_REFUSE(TRACE_CLASSES_must_be_from_1_to_16)
    end
    if (!between(TRACE_PAYLOAD_WORDS, 1, 8)) begin : g_trace_payload_words
      `SONDE_REFUSE(TRACE_PAYLOAD_WORDS_must_be_from_1_to_8)
    end
    if (!power_between(TRACE_QUEUE_DEPTH, 2, 256)) begin : g_trace_queue_depth
      `SONDE_REFUSE(TRACE_QUEUE_DEPTH_must_be_a_power_of_two_from_2_to_256)
    end
    if (!between(TRACE_BUFFERS, 2, 32)) begin : g_trace_buffers
      `SONDE_REFUSE(TRACE_BUFFERS_must_be_from_2_to_32)
    end
    if (!power_between(TRACE_BUFFER_BYTES, 64, 2048)) begin : g_trace_buffer_bytes
      `SONDE_REFUSE(TRACE_BUFFER_BYTES_must_be_a_power_of_two_from_64_to_2048)
    end
    if (!power_between(AXI_DATA_WIDTH, 32, 128)) begin : g_axi_data_width
      `SONDE_REFUSE(AXI_DATA_WIDTH_must_be_a_power_of_two_from_32_to_128)
    end
    if (!between(AXI_ADDR_WIDTH, 32, 64)) begin : g_axi_addr_width
      `SONDE_REFUSE(AXI_ADDR_WIDTH_must_be_from_32_to_64)
    end
    if (!between(AXI_ID_WIDTH, 1, 16)) begin : g_axi_id_width
      `SONDE_REFUSE(AXI_ID_WIDTH_must_be_from_1_to_16)
    end
    if (!power_between(AXI_MAX_BURST, 16, 256)) begin : g_axi_max_burst
      `SONDE_REFUSE(AXI_MAX_BURST_must_be_a_power_of_two_from_16_to_256)
    end
    if (!between(AXI_MAX_OUTSTANDING, 1, 64)) begin : g_axi_max_outstanding
      `SONDE_REFUSE(AXI_MAX_OUTSTANDING_must_be_from_1_to_64)
    end
    if (!between(EXTERNAL_TIME, 0, 1)) begin : g_external_time
      `SONDE_REFUSE(EXTERNAL_TIME_must_be_from_0_to_1)
    end
    if (!between(TRACE_COMPRESS, 0, 1)) begin : g_trace_compress
      `SONDE_REFUSE(TRACE_COMPRESS_must_be_from_0_to_1)
    end
    if (!between(NO_FORMAT_1, 0, 1)) begin : g_no_format_1
      `SONDE_REFUSE(NO_FORMAT_1_must_be_from_0_to_1)
    end
    if (!between(NO_RECORDER, 0, 1)) begin : g_no_recorder
      `SONDE_REFUSE(NO_RECORDER_must_be_from_0_to_1)
    end
    if (!between(PLAIN_COUNTERS, 0, 1)) begin : g_plain_counters
      `SONDE_REFUSE(PLAIN_COUNTERS_must_be_from_0_to_1)
    end
    if (FIXED_WINDOW_PAGES != 0 && !power_between(FIXED_WINDOW_PAGES, 4, 524288)) begin : g_pages
      `SONDE_REFUSE(FIXED_WINDOW_PAGES_must_be_0_or_a_power_of_two_from_4_to_524288)
    end
    if (!WINDOW_IS_PLACED) begin : g_first
      `SONDE_REFUSE(FIXED_WINDOW_FIRST_must_be_a_multiple_of_the_pages_within_the_address_space)
    end
  endgenerate

endmodule

`undef SONDE_REFUSE
`resetall
