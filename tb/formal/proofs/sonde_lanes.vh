// Where a word of a packet is, given LANES. Yosys would build a divider for / and %.
function automatic [4:0] beat(input reg [4:0] place);
  beat = place >> $clog2(LANES);
endfunction

function automatic [1:0] lane(input reg [4:0] place);
  lane = place & LANES - 1;
endfunction
