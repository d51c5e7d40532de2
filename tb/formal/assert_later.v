// A map for Yosys's techmap. An assertion is made only after CYCLES cycles, and with ASSUME it is
// assumed until then.
`default_nettype none (* techmap_celltype = "$assert" *)
module assert_later (
    input wire A,
    input wire EN
);

  (* init = {`CYCLES{1'b0}} *) wire [`CYCLES:1] passed;

  \$ff #(
      .WIDTH(`CYCLES)
  ) u_passed (
      .D(passed << 1 | 1'b1),
      .Q(passed)
  );

`ifdef ASSUME
  \$assume u_assume (
      .A(A),
      .EN(EN && !passed[`CYCLES])
  );
`endif

  \$assert _TECHMAP_REPLACE_ (
      .A(A),
      .EN(EN && passed[`CYCLES])
  );

endmodule

`resetall
