#!/bin/sh
# Usage: install.sh install|uninstall
#
# The one list of what is installed, and where. tools/make/install.mk sets the variables.
set -eu
action=$1 made=$BUILD/package
umask 022

# copy MODE FOLDER FILE...
copy() {
    mode=$1 folder=$DESTDIR$2
    shift 2
    case $action in
    install) install -D -m "$mode" -t "$folder" "$@" ;;
    uninstall) for file; do rm -f "$folder/${file##*/}"; done ;;
    esac
}

# fill FOLDER FILE.in installs FILE, with each @NAME@ replaced by that variable.
fill() {
    file=$(basename "$2" .in)
    [ "$action" = uninstall ] || awk '{
        for (rest = $0; match(rest, /@[A-Z]+@/); rest = substr(rest, RSTART + RLENGTH))
            printf "%s%s", substr(rest, 1, RSTART - 1), ENVIRON[substr(rest, RSTART + 1, RLENGTH - 2)]
        print rest
    }' "$2" >"$filled/$file"
    copy 644 "$1" "$filled/$file"
}

filled=$(mktemp -d)
trap 'rm -rf "$filled"' EXIT

copy 755 "$BINDIR" "$BUILD/debrief"
copy 644 "$EXTENSIONDIR" "$BUILD/debrief.so" "$BUILD/libdebrief-arena.so"
fill "$UNITDIR" tools/packaging/debrief.service.in

fill "$MANDIR/man1" "$made/debrief.1.in"
copy 644 "$DATADIR/bash-completion/completions" "$made/debrief"
copy 644 "$ZSHDIR" "$made/_debrief"
copy 644 "$DATADIR/fish/vendor_completions.d" "$made/debrief.fish"

copy 644 "$LIBDIR" "$made/libdebrief.a"
for header in sim/include/debrief/*.h; do copy 644 "$INCLUDEDIR/debrief" "$made/include/${header##*/}"; done
fill "$LIBDIR/pkgconfig" tools/packaging/debrief.pc.in

copy 644 "$DATADIR/debrief/schema" schema/*.json
copy 644 "$DATADIR/debrief/schema/migrations" schema/migrations/*.sql
copy 644 "$DATADIR/debrief/schema/queries" schema/queries/*.sql
copy 644 "$DATADIR/debrief/python" python/pyproject.toml LICENSE
copy 644 "$DATADIR/debrief/python/debrief" python/debrief/*.py python/debrief/py.typed
copy 755 "$DATADIR/debrief/tools" tools/slurm-tournament.sh

copy 644 "$DOCDIR" README.md CONTRIBUTING.md LICENSE "$made/copyright"
find docs -type f | while read -r page; do copy 644 "$DOCDIR/${page%/*}" "$page"; done
copy 755 "$DOCDIR/examples" examples/*.py examples/*.sh
copy 644 "$DOCDIR/examples" examples/*.c

# Only the folders that are Debrief's own go, and only if they are empty.
[ "$action" = install ] || for own in "$EXTENSIONDIR" "$INCLUDEDIR/debrief" "$DATADIR/debrief" "$DOCDIR"; do
    [ ! -d "$DESTDIR$own" ] || find "$DESTDIR$own" -type d -empty -delete
done
