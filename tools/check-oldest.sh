#!/bin/sh
# Usage: check-oldest.sh NAME:VERSION...
#
# Fails, naming both versions, if the SQLite, glibc or Node that a build would use is older.
set -eu

version_of() {
    case $1 in
    SQLite) ${PKG_CONFIG:-pkg-config} --modversion sqlite3 ;;
    glibc) printf '#include <features.h>\n__GLIBC__ __GLIBC_MINOR__\n' | ${CC:-cc} -E -P - | tail -n 1 | tr ' ' . ;;
    Node) node --version | tr -d v ;;
    esac | grep '^[0-9]' || true
}

for wanted; do
    name=${wanted%:*} oldest=${wanted#*:}
    found=$(version_of "$name")
    printf '%s\n' "$oldest" "$found" | sort -C -V && continue
    echo "Debrief needs $name $oldest or later, and this system has ${found:-none}." >&2
    [ -z "${PACKAGES_HINT:-}" ] || echo "$PACKAGES_HINT" >&2
    exit 1
done
