// Saves the coverage counts of a run in the file that +counts= names. The main program of Verilator
// version 5.006 does not, so this calls two functions of its library by their linker names.
module tb_save_counts;
  import "DPI-C" _ZN12VerilatedCov10threadCovpEv = function chandle counts_of_this_thread();
  import "DPI-C" _ZN19VerilatedCovContext5writeEPKc = function void save(
    chandle counts,
    string path);

  string path;
  final if ($value$plusargs("counts=%s", path)) save(counts_of_this_thread(), path);
endmodule

bind tb_top tb_save_counts u_save_counts ();
