# Reads the wires of a flattened design as RTLIL, and writes to the file `script` the command that
# joins each wire with a `peek` attribute to the one that it names. Yosys has no hierarchical names.
# In a path, * stands for the wire's own name, and [] for all indices, the lowest in the lowest bits.

function expand(path,    at, before, i, all) {
    at = index(path, "[]")
    if (at == 0) return path
    before = substr(path, 1, at)
    for (i = 0; (before i "]") in known; i++) {
        all = expand(before i substr(path, at + 1)) (i == 0 ? "" : "," all)
    }
    return i == 0 ? path : all
}

function bits(list,    part, i, sum) {
    for (i = split(list, part, ","); i > 0; i--) sum += width[part[i]]
    return sum + 0
}

$1 == "attribute" && $2 == "\\peek" { path = substr($3, 2, length($3) - 2) }

$1 == "wire" {
    name = substr($NF, 2)
    width[name] = $2 == "width" ? $3 : 1
    for (i = 1; i <= length(name); i++) if (substr(name, i, 1) == "]") known[substr(name, 1, i)]
    if (path != "") {
        own = name
        sub(/.*\./, "", own)
        sub(/\*/, own, path)
        peeks[name] = path
    }
    path = ""
}

END {
    for (name in peeks) {
        wires = expand(peeks[name])
        if (bits(wires) != width[name]) {
            printf "ERROR: %s has %d bits, and %s has %d\n", name, width[name], peeks[name], bits(wires) > "/dev/stderr"
            status = 1
        }
        near = near "," name
        far = far "," wires
    }
    print near == "" ? "" : "connect -nomap -nounset -set " substr(near, 2) " " substr(far, 2) > script
    exit status
}
