`default_nettype none

// A Yosys techmap that moves a flip-flop's enable and reset into a LUT. The eight flip-flops of an
// iCE40 tile share theirs, so this lets it go in any tile. It costs no logic cell where the
// flip-flop had none of its own, as each cell has a LUT anyway.
(* techmap_celltype = "SB_DFFE SB_DFFSR SB_DFFSS SB_DFFESR SB_DFFESS" *)
module sonde_ice40_loosen (
    input wire C,
    input wire D,
    input wire E,
    input wire R,
    input wire S,
    output wire Q
);
  parameter _TECHMAP_CELLTYPE_ = "";

  localparam SETS = _TECHMAP_CELLTYPE_ == "SB_DFFSS" || _TECHMAP_CELLTYPE_ == "SB_DFFESS";
  localparam FORCED = _TECHMAP_CELLTYPE_ != "SB_DFFE";
  localparam ENABLED = _TECHMAP_CELLTYPE_ != "SB_DFFSR" && _TECHMAP_CELLTYPE_ != "SB_DFFSS";

  wire next;

  // I2 ? (I3 ? SETS : I0) : I1
  SB_LUT4 #(
      .LUT_INIT(SETS ? 16'hFCAC : 16'h0CAC)
  ) u_next (
      .I0(D),
      .I1(ENABLED ? Q : 1'b0),
      .I2(ENABLED ? E : 1'b1),
      .I3(!FORCED ? 1'b0 : SETS ? S : R),
      .O(next)
  );

  SB_DFF _TECHMAP_REPLACE_ (
      .C(C),
      .D(next),
      .Q(Q)
  );
endmodule

`resetall
