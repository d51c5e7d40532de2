// The sizes of sonde_prove_events and its invariants, given AXI_DATA_WIDTH.
localparam integer SOURCES = 2, DEPTH = 4, PAYLOAD_WORDS = 2, BUFFERS = 4, BUFFER_WORDS = 16;
localparam integer CHANNEL_BITS = 3;

localparam integer SLOT_BITS = $clog2(DEPTH), LENGTH_BITS = $clog2(PAYLOAD_WORDS + 1);
localparam integer HEAD_BITS = 1 + CHANNEL_BITS + 8 + LENGTH_BITS;
localparam integer BUFFER_BITS = $clog2(BUFFERS), WORD_BITS = $clog2(BUFFER_WORDS);
localparam integer BEAT_WORDS = AXI_DATA_WIDTH / 32, LANES = BEAT_WORDS == 1 ? 1 : 4;
localparam integer REPORT_ADDR = BUFFERS * BUFFER_WORDS, POOL_WORDS = REPORT_ADDR + 2 * (8 + 8 * SOURCES);
localparam integer OVERFLOW_SLOTS = 16, DELAY = LANES > 1 ? 1 : 0;
localparam integer ADDR_BITS = $clog2(POOL_WORDS), MORE_BITS = $clog2((8 + 8 * SOURCES) / BEAT_WORDS);

// The dye's bits in a packet's words. A time entry may have the first, but then also has bit 31.
localparam integer ID_DYE = 23, PAYLOAD_DYE = 27;
