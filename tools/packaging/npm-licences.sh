#!/bin/sh
# Prints the licence of each npm package that the debugger's bundle may hold.
set -eu
cd web
folders=$(npm ls --omit=dev --all --parseable)
printf '%s\n' "$folders" | sed -n 's|.*/web/node_modules/||p' | LC_ALL=C sort | while read -r name; do
    printf '\n\nThe debugger holds the npm package %s, under this licence:\n\n' "$name"
    cat "node_modules/$name"/LICEN[CS]E*
done
