// The pool: once the writes under way are done, the dye is in its place and in no other word in use.
// A map has a bit for each word of the buffers.
`default_nettype none

module sonde_pool_invariants #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire clk,
    input wire dye_pooled,
    input wire [31:0] read_whole,
    input wire [7:0] dyed_buffer,
    input wire [7:0] dyed_word,
    input wire [7:0] dyed_words,
    input wire [7:0] dyed_channel,
    input wire [3:0] dyed_length,
    input wire [31:0] writable
);

  `include "sonde_trace_sizes.vh"

  localparam integer WORDS = PAYLOAD_WORDS + 3, MAP = REPORT_ADDR;
  localparam integer LANE_BITS = $clog2(LANES);
  localparam integer ROWS = POOL_WORDS / LANES, ROW_BITS = $clog2(ROWS);

  (* peek = "u_trace.u_pool.g_lane[].u_ram.memory[]" *) wire [32*POOL_WORDS-1:0] rams;
  (* peek = "u_trace.u_pool.g_lane[].*" *) wire [LANES*32-1:0] write_data_q;
  (* peek = "u_trace.u_pool.g_lane[].*" *) wire [LANES*ROW_BITS-1:0] write_row_q;
  (* peek = "u_trace.u_pool.g_lane[].*" *) wire [LANES*ROW_BITS-1:0] row;
  (* peek = "u_trace.u_pool.g_lane[].*" *) wire [LANES*32-1:0] word;
  (* peek = "u_trace.u_pool.g_lane[].*" *) wire [LANES-1:0] writes;
  (* peek = "u_trace.u_pool.g_lane[].*" *) wire [LANES-1:0] write_q;
  (* peek = "u_trace.u_pool.*" *) wire [$clog2(WORDS/LANES+2)-1:0] rows_q;
  (* peek = "u_trace.u_pool.*" *) wire [32*PAYLOAD_WORDS-1:0] payload;
  (* peek = "u_trace.u_pool.*" *) wire [WORDS-1:0] unwritten_q, first_q;
  (* peek = "u_trace.u_pool.*" *) wire [BUFFER_BITS-1:0] place_buffer;
  (* peek = "u_trace.u_pool.*" *) wire [WORD_BITS-1:0] place_word;
  (* peek = "u_trace.u_pool.*" *) wire [LENGTH_BITS-1:0] place_length;
  (* peek = "u_trace.u_pool.*" *) wire [7:0] place_id;
  (* peek = "u_trace.u_pool.*" *) wire place_ready, coming_timed;
  (* peek = "u_trace.u_packer.*" *) wire place_event;
  (* peek = "u_trace.u_packer.g_buffer[].u_buffer.*" *)
  wire [BUFFERS*(CHANNEL_BITS+1)-1:0] category;
  (* peek = "u_trace.u_packer.g_buffer[].words" *) wire [BUFFERS*WORD_BITS-1:0] lengths;
  (* peek = "u_trace.u_packer.*" *) wire [BUFFERS-1:0] used;

  // How many words of the order's entries have been written, and the next one's place.
  reg timed_q;

  always @(posedge clk) if (place_ready) timed_q <= coming_timed;

  wire [3:0] done = rows_q * LANES;
  wire [WORD_BITS-1:0] next_word = place_word + done;
  wire [WORDS-1:0] all_words = (1 << place_length + (timed_q ? 3 : 1)) - 1;
  wire [MAP-1:0] order_map = MAP'(unwritten_q) << {place_buffer, next_word};
  wire [MAP-1:0] in_use;
  wire [1:0] dye_right;

  for (genvar b = 0; b < BUFFERS; b++) begin : g_buffer
    wire [WORD_BITS-1:0] length = lengths[b*WORD_BITS+:WORD_BITS];
    assign
        in_use[b*BUFFER_WORDS+:BUFFER_WORDS] = used[b] && !read_whole[b] ? ~('1 << length | 1) : 0;
  end

  // Dye 0 is that of the id, and dye 1 that of the payload.
  function automatic [1:0] dyes(input reg [31:0] entry);
    dyes = {entry[PAYLOAD_DYE], entry[ID_DYE] && !entry[31]};
  endfunction

  for (genvar d = 0; d < 2; d++) begin : g_dye
    wire [MAP-1:0] written;
    wire [PAYLOAD_WORDS:0] in_place;

    for (genvar a = 0; a < MAP; a++) begin : g_word
      localparam integer L = a % LANES, ROW = a / LANES;
      wire writing = write_q[L] && write_row_q[L*ROW_BITS+:ROW_BITS] == ROW;
      wire picked = DELAY != 0 && writes[L] && row[L*ROW_BITS+:ROW_BITS] == ROW;
      wire [31:0] stored = writing ? write_data_q[32*L+:32] : rams[32*(L*ROWS+ROW)+:32];
      assign written[a] = dyes(picked ? word[32*L+:32] : stored) >> d;
    end
    assign in_place[0] = d == 0 && place_id[7];
    for (genvar w = 0; w < PAYLOAD_WORDS; w++) begin : g_in_place
      assign in_place[w+1] = dyes(payload[32*w+:32]) >> d;
    end

    wire [WORDS-1:0] to_come = WORDS'(in_place) << {timed_q, 1'b0} >> done;
    wire [MAP-1:0] from_order = MAP'(to_come) << {place_buffer, next_word};
    wire [MAP-1:0] after_place = written & ~order_map | from_order & order_map;
    wire [MAP-1:0] wanted = MAP'(d == 0 ? 9'd1 : {dyed_words, 1'b0}) <<
        {dyed_buffer[BUFFER_BITS-1:0], dyed_word[WORD_BITS-1:0]};

    assign dye_right[d] = (after_place & in_use) == (dye_pooled ? wanted : 0);
  end

  wire [CHANNEL_BITS:0] dyed_category = category >> (CHANNEL_BITS + 1) * dyed_buffer;
  wire [WORD_BITS-1:0] dyed_end = lengths[WORD_BITS*dyed_buffer+:WORD_BITS];

  always @* begin
    words_are_written_in_order : assert (unwritten_q == (place_event ? all_words >> done : 0));
    lanes_follow_the_event : assert (unwritten_q == 0 || first_q == (timed_q ? 1 : 4) << done);
    no_write_wraps : assert (!place_event || 32'(all_words) << place_word >> BUFFER_WORDS == 0);
    no_write_is_late : assert (!place_event || writable[place_buffer]);
    no_event_is_too_long : assert (!place_event || place_length <= PAYLOAD_WORDS);
    dye_is_in_its_place : assert (&dye_right);
    dye_is_inside_its_packet : assert (!dye_pooled || dyed_word + dyed_length < dyed_end);
    dye_is_in_its_category : assert (!dye_pooled || dyed_category == dyed_channel);
  end

endmodule

`resetall
