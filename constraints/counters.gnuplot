# Plots the sweeps of `make pnr`. `folder` holds bank.tsv and plain.tsv, and gets counters.svg.

set terminal svg size 860, 340 font "sans-serif,13" background "white"
set output folder . "/counters.svg"
set multiplot layout 1, 2

set logscale x 2
set xrange [12:1400]
set xtics 16, 2, 1024 nomirror
set ytics nomirror
set xlabel "64-bit counters"
set yrange [0:*]
set offsets 0, 0, graph 0.1, 0
set border 3
set grid ytics linetype 1 linecolor "#dddddd"
set style data linespoints
set style line 1 linecolor "#0b62a4" linewidth 2 pointtype 7 pointsize 0.6
set style line 2 linecolor "#c2571a" linewidth 2 pointtype 5 pointsize 0.6

set title "LUT4 + FF for each counter, iCE40"
set key center right
plot folder . "/bank.tsv" using "counters":"cells_per_counter" linestyle 1 title "Sonde", \
    folder . "/plain.tsv" using "counters":"cells_per_counter" linestyle 2 title "Flip-flop counters"

set title "MHz, where the bank fits an HX8K"
set key bottom right
plot folder . "/bank.tsv" using "counters":"mhz" linestyle 1 title "Sonde", \
    folder . "/plain.tsv" using "counters":"mhz" linestyle 2 title "Flip-flop counters"

unset multiplot
