// A map for Yosys's techmap. ABC knows only assertions, so a cover becomes the claim that it is
// never reached.
`default_nettype none (* techmap_celltype = "$cover" *)
module cover_as_assert (
    input wire A,
    input wire EN
);

  wire unreached;

  \$_NOT_ u_not (
      .A(A),
      .Y(unreached)
  );

  \$assert _TECHMAP_REPLACE_ (
      .A(unreached),
      .EN(EN)
  );

endmodule

`resetall
