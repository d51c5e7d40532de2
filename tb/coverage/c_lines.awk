# Sums up gcov's listings by part. A line has run if it has in any program that holds it.

BEGIN {
    FS = ":"
    parts = split("Model:Driver:Library:Command", title)
    split("^model/:^sw/driver/:^sw/lib/[^t]:^sw/cli/", pattern)
}

$3 == "Source" && $2 == 0 { file = $4 }

$1 ~ /^ *([0-9]+\*?|#####)$/ {
    place = file ":" ($2 + 0)
    ran[place] += $1 !~ /#/
}

END {
    sorted = "sort -t: -k1,1 -k2,2n > " listing
    printf "" | sorted
    for (part = 1; part <= parts; part++) {
        total = covered = 0
        for (place in ran) {
            if (substr(place, 1, index(place, ":") - 1) !~ pattern[part]) continue
            total++
            if (ran[place]) covered++
            else print place | sorted
        }
        printf "%-10s %5d of %5d lines, %.1f%%\n", title[part], covered, total,
            total ? int(1000 * covered / total) / 10 : 0
        if (covered == 0) failed = 1
    }
    close(sorted)
    exit failed
}
