#!/bin/sh
# Usage: library.sh ARCHIVE FOLDER
#
# Writes FOLDER/libdebrief.a and FOLDER/include/*.h, the simulation as other programs link it. Every symbol
# gets the prefix debrief_, and each header tells the compiler so for the names that it declares.
set -eu
export LC_ALL=C
archive=$1 folder=$2

rm -rf "$folder/include"
mkdir -p "$folder/include"
${NM:-nm} --extern-only --defined-only --format=posix "$archive" | awk 'NF > 2 {print $1}' | sort -u >"$folder/symbols"
sed 's/.*/& debrief_&/' "$folder/symbols" >"$folder/renamed"

for header in sim/include/debrief/*.h; do
    grep -owFf "$folder/symbols" "$header" | sort -u | sed 's/.*/#pragma redefine_extname & debrief_&/' >"$folder/pragmas"
    sed "/^#pragma once/r $folder/pragmas" "$header" >"$folder/include/${header##*/}"
done
${OBJCOPY:-objcopy} --enable-deterministic-archives --redefine-syms="$folder/renamed" "$archive" "$folder/libdebrief.a"
