#!/bin/sh
# Checks that includes run one way, and that the simulation keeps to integers.
# A folder may include itself and those before it in its list. Run from the root of the tree.
set -eu

find sim service -name '*.[ch]' -exec awk \
    -v sim='include base rules world nav mechanics sense action faction blob command effect bot game ask' \
    -v service='base store replay ask explain sql play transfer live tournament trial arena http api host cli' '
function fault(text) {
    printf "%s:%d: %s\n", FILENAME, FNR, text
    failed = 1
}

# The line without its comments and literals.
function code_of(line,    code) {
    for (code = ""; line != ""; line = substr(line, RSTART + RLENGTH)) {
        if (in_comment) {
            if (!match(line, /\*\//)) return code
            in_comment = 0
            continue
        }
        if (!match(line, /\/\*|\/\/.*|"([^"\\]|\\.)*"|\047([^\047\\]|\\.)*\047/)) return code line
        code = code substr(line, 1, RSTART - 1) " "
        in_comment = substr(line, RSTART, 2) == "/*"
    }
    return code
}

BEGIN {
    for (i = split(sim, names); i; i--) rank["sim", names[i]] = i
    for (i = split(service, names); i; i--) rank["service", names[i]] = i
}

FNR == 1 {
    split(FILENAME, path, "/")
    tree = path[1]
    folder = path[2]
    if (!((tree, folder) in rank)) fault(folder "/ is not a layer that tools/check-layers.sh lists")
}

/^ *# *include *"/ {
    split($0, quoted, "\"")
    parts = split(quoted[2], target, "/")
    if (parts != 2)
        fault("include \"" quoted[2] "\" as \"folder/file.h\"")
    else if (target[1] != "debrief" && !((tree, target[1]) in rank))
        fault(tree "/ may not include " quoted[2])
    else if (target[1] != "debrief" && rank[tree, target[1]] > rank[tree, folder])
        fault(folder "/ may not include " quoted[2] ", from a higher layer")
}

tree == "sim" && folder != "rules" {
    code = " " code_of($0) " "
    # Public headers may name the type of a document that they pass on to the loader.
    if (code ~ /cJSON_/) fault("only sim/rules/ may call cJSON")
    if (code ~ /[^A-Za-z0-9_](float|double|[0-9]+\.[0-9]*f?|\.[0-9]+f?)[^A-Za-z0-9_]|<math\.h>/)
        fault("only sim/rules/ may use floating point")
}

END { exit failed }' {} + >&2
