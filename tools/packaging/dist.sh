#!/bin/sh
# Usage: dist.sh OUTPUT.tar.gz BUNDLE_FOLDER LICENCES
#
# Packs the tracked files, and the debugger ready-made. The same files and commit give the same bytes.
set -eu
output=$1 name=$(basename "$1" .tar.gz)
[ -e .git ] || { echo 'A tarball is made from a git checkout.' >&2 && exit 1; }
time=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/$name/web"
git ls-files -z | xargs -0 cp --parents -t "$work/$name"
cp -R "$2" "$work/$name/web/dist"
cp "$3" "$work/$name/web/dist/.licences"
touch "$work/$name/web/dist/.prebuilt"
tar --create --file="$output" --use-compress-program='gzip -9n' --format=ustar --sort=name --mtime="@$time" \
    --owner=0 --group=0 --numeric-owner --mode=a=rX,u+w -C "$work" "$name"
