# Turns the lines that babeltrace2 prints for an export into a workload.
function field(name, rest) {
    rest = substr($0, index($0, " " name " = ") + length(name) + 4)
    if (substr(rest, 1, 1) == "(") rest = substr(rest, index(rest, " container = ") + 13)
    return rest + 0
}
BEGIN { print "cycle,source,channel,class,id,payload" }
$2 ~ /^sonde:/ { next }
{
    cycle = $1
    gsub(/^\[0*|\]$/, "", cycle)
    payload = ""
    for (i = 2; i <= NF; i++) {
        if ($i !~ /^0x/ || $(i - 1) != "=") continue
        word = tolower(substr($i, 3))
        sub(/,$/, "", word)
        payload = payload (payload == "" ? "" : " ") substr("0000000", length(word)) word
    }
    print (cycle == "" ? 0 : cycle) "," field("source") "," field("channel") "," field("class") "," \
        field("id") "," payload
}
