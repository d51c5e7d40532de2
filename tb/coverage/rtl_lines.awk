# Reads the exclusions, then Verilator's counts, then the RTL files. A point is a procedural block
# or one arm of an `if` or `case`, summed over all instances and builds. Every point must be hit or
# excluded, and every exclusion must be needed.

function key(name) {
    match($0, "\001" name "\002[^\001']*")
    return substr($0, RSTART + length(name) + 2, RLENGTH - length(name) - 2)
}

function complain(text) {
    print text
    failed = 1
}

function is_excluded(    i) {
    for (i = 1; i <= exclusions; i++) {
        if (excluded_file[i] == FILENAME && index($0, excluded_text[i])) return needed[i] = 1
    }
    return 0
}

FILENAME == ARGV[1] {
    if (/^#/) next
    if (split($0, field, "|") != 3 || field[3] == "") complain(FILENAME ":" FNR ": no reason is given")
    excluded_file[++exclusions] = field[1]
    excluded_text[exclusions] = field[2]
    next
}

FILENAME == ARGV[2] {
    if ($1 != "C") next
    place = key("f") ":" key("l")
    point = key("o") "@" key("n")
    if (!((place, point) in hits)) points[place] = points[place] " " point
    hits[place, point] += $NF
    next
}

{
    place = FILENAME ":" FNR
    here = split(points[place], list)
    total += here
    for (i = 1; i <= here; i++) {
        print place, list[i], hits[place, list[i]] > listing
        if (hits[place, list[i]] > 0) covered++
        else if (is_excluded()) excluded++
        else complain(place ": no test reaches this " substr(list[i], 1, index(list[i], "@") - 1))
    }
    if ($1 == "always" && here == 0) complain(place ": no build has this block")
}

END {
    for (i = 1; i <= exclusions; i++) {
        if (!needed[i]) complain(ARGV[1] " need not exclude: " excluded_text[i])
    }
    printf "%-10s %5d of %5d points, %d excluded\n", "RTL", covered, total, excluded
    exit failed || total == 0
}
