# Replaces the files of the filesets `rtl` and `adapters` with the variables of those names.
/^  [a-z]+:$/ { files = $1 == "rtl:" ? rtl : $1 == "adapters:" ? adapters : "" }
files && /^      - / { next }
{ print }
files && /^    files:$/ {
    count = split(files, names)
    for (i = 1; i <= count; i++)
        print "      - " names[i] (names[i] ~ /\.vh$/ ? ": {is_include_file: true}" : "")
}
