#!/bin/sh
# Usage: embed.sh OUTPUT.c SYMBOL PATTERN PREFIX=FOLDER...
#
# Writes a table of Assets (debrief/data.h): each file under a FOLDER whose name matches PATTERN,
# at PREFIX plus its path there. Leaves OUTPUT.c untouched when no file has changed.
set -eu
export LC_ALL=C
output=$1 symbol=$2 pattern=$3
shift 3
tab=$(printf '\t')

files=$(for pair; do
    folder=${pair#*=}
    [ -d "$folder" ] || continue
    find "$folder" -type f -name "$pattern" ! -name '.*' ! -name '*~' | while IFS= read -r file; do
        printf '%s\t%s\n' "${pair%%=*}${file#"$folder"/}" "$file"
    done
done | sort)

stamp="/* Made by tools/embed.sh: $({
    printf '%s\n' "$files"
    printf '%s\n%s\n' "$0" "$files" | cut -f2 | grep . | tr '\n' '\0' | xargs -0 cksum
} | cksum) */"
[ -f "$output" ] && [ "$(head -n 1 "$output")" = "$stamp" ] && exit

# Compilers read a long string far faster than a long list of numbers.
as_string() {
    od -An -v -to1 | sed 's/ *$//; s/  */\\/g; s/.*/"&"/'
}

mkdir -p "$(dirname "$output")"
{
    printf '%s\n#include "debrief/data.h"\nconst Asset %s[] = {\n' "$stamp" "$symbol"
    printf '%s\n' "$files" | while IFS=$tab read -r path file; do
        [ -n "$path" ] || continue
        printf '{%s, ""\n' "$(printf '%s' "$path" | as_string)"
        as_string <"$file"
        printf ', %s},\n' "$(wc -c <"$file")"
    done
    echo '{0}};'
} >"$output.new"
mv "$output.new" "$output"
