// The sizes of sonde_prove_times and its invariants.
localparam integer SOURCES = 2, DEPTH = 2, SLOT_BITS = 3, EPOCH_BITS = 2;
localparam integer OWED = DEPTH + 1;  // a source's queue, and the pool's order
localparam integer STAGES_AHEAD = 4, TOKENS_AHEAD = 3 * SOURCES * DEPTH;  // of a mark, at most
localparam integer STAMP_BITS = EPOCH_BITS + 2, SHORTEST_HALF = 4;

// What the proof follows of an event. The queues only carry the other bits of a time and an id.
function automatic [STAMP_BITS-1:0] stamp_of(input reg [55:0] whole, input reg id);
  stamp_of = {whole[16+:EPOCH_BITS], whole[0], id};
endfunction
