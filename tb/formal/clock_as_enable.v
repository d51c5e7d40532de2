// A techmap for a design with several clocks. Each clock becomes a free input that says whether it
// has an edge in this step, so a proof covers every order of edges.
`default_nettype none (* techmap_celltype = "$dff" *)
module clock_as_enable #(
    parameter integer WIDTH = 1,
    parameter integer CLK_POLARITY = 1
) (
    input wire CLK,
    input wire [WIDTH-1:0] D,
    output wire [WIDTH-1:0] Q
);

  \$ff #(
      .WIDTH(WIDTH)
  ) _TECHMAP_REPLACE_ (
      .D(CLK ? D : Q),
      .Q(Q)
  );

endmodule

`resetall
