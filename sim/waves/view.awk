# Turns view.txt into a GTKWave save file for one run.
# Usage: awk -v folder=FOR_STATE_NAMES -v start=PICOSECONDS -f view.awk VCD_HEADER view.txt

FILENAME == ARGV[1] {
    if ($1 == "$scope") scope[++depth] = $3
    else if ($1 == "$upscope") depth--
    else if ($1 == "$var") declare($5, $6 == "$end" ? "" : $6)
    next
}

FNR == 1 {
    printf "[timestart] %.0f\n", (start > 0 ? start : 0)
    print "[size] 1400 900\n[sst_expanded] 0\n[sst_width] 0\n[signals_width] 240\n*-16.6 -1"
}
$1 == "group" { close_group(); group = substr($0, 7) }
$1 == "ports" { for (i = 2; i <= NF; i++) show_ports($i) }
$1 == "block" { show_block($2, $3, $4) }
$1 == "state" { show_state($2, $3, $4, $5) }
END { close_group() }

# Verilator and Icarus start their hierarchies differently, so names are kept from below tb_top.
function declare(name, range,    path, short, i) {
    for (i = 1; i <= depth; i++) path = path scope[i] "."
    short = substr(path, index(path, "tb_top.") + 7) name
    full[short] = path name range
    if (short !~ /\./) top[++tops] = short
}

function show(name, label, flags, colour) {
    if (!(name in full)) return
    if (!opened++) print "@800200\n-" group
    print "@" flags "\n[color] " colour "\n+{" label "} " full[name]
}

function close_group() {
    if (opened) print "@1000200\n-" group
    opened = 0
}

function show_pair(name, label, twin) {
    show(name, label, name == "cycle" ? 24 : 22, 4)
    show(twin, "  model", 22, 2)
}

function show_ports(pattern,    i) {
    for (i = 1; i <= tops; i++)
        if (top[i] ~ "^" pattern "$") show_pair(top[i], top[i], "model_" top[i])
}

function show_outputs(block, instance, pattern, matching,    i, prefix, port) {
    prefix = "model_" block "_"
    for (i = 1; i <= tops; i++) {
        port = substr(top[i], length(prefix) + 1)
        if (index(top[i], prefix) == 1 && (port ~ "^(" pattern ")$") == matching)
            show_pair(instance "." port, port, top[i])
    }
}

function show_block(block, instance, pattern) {
    show_outputs(block, instance, pattern, 1)
    if (!opened) return
    print "@c00200\n-other outputs"
    show_outputs(block, instance, pattern, 0)
    print "@1401200\n-other outputs"
}

# The names come from the localparam in the module's source that starts with the first of them.
function show_state(label, name, source, first,    line, text, count, pair, i, filter) {
    if (!(name in full)) return
    while (text !~ /;/ && (getline line < source) > 0) {
        sub(/\/\/.*/, "", line)
        if (text != "" || line ~ "localparam .* " first " *=") text = text line
    }
    close(source)
    if (text == "") { print source " names no state " first > "/dev/stderr"; exit 1 }
    gsub(/.*localparam \[[^]]*\]|[0-9]+'d|[ ;]/, "", text)
    count = split(text, pair, /[,=]/)
    filter = folder "/" label ".states"
    for (i = 1; i < count; i += 2) print pair[i + 1], pair[i] > filter
    if (!opened++) print "@800200\n-" group
    print "@2024\n^" ++filters " " filter "\n[color] 3\n+{" label " state} " full[name]
}
