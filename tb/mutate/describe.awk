# Turns each `mutate` command into: number, instance, place in the RTL, mode, pin and wire.

# Of the places that Yosys gives for a cell, the shortest is the most telling.
function shortest_place(    i, part, lines, fewest, place) {
    for (i = 2; i < NF; i++) {
        if ($i != "-src") continue
        split($(i + 1), part, /[:-]/)
        lines = int(part[3]) - int(part[2])
        if (int(part[2]) > 0 && (place == "" || lines < fewest)) {
            fewest = lines
            place = part[1] ":" int(part[2])
        }
    }
    return place
}

{
    delete option
    for (i = 2; i < NF; i++) if ($i ~ /^-/) option[$i] = $(i + 1)

    # As in $flatten\g_trace.u_trace.\u_regs.$and$rtl/trace/sonde_trace_regs.v:83$1045
    cell = option["-cell"]
    sub(/^\$flatten/, "", cell)
    gsub(/\\/, "", cell)
    split(cell, part, "$")
    instance = part[1] == "" ? "sonde" : part[1]
    sub(/\.$/, "", instance)
    kind = part[2] == "" ? "ram" : part[2]
    sub(/^proc/, "", kind)
    place = part[3] ~ /^rtl.*:[1-9]/ ? part[3] : shortest_place()

    mode = option["-mode"] ("-ctrlbit" in option ? "(" option["-ctrlbit"] ")" : "")
    pin = kind "." option["-port"] "[" option["-portbit"] "]"
    wire = "-wire" in option ? option["-wire"] "[" option["-wirebit"] "]" : "-"
    print NR, instance, place == "" ? "-" : place, mode, pin, wire
}
