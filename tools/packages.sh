#!/bin/sh
# Usage: packages.sh check|install DEBIAN_NAME:PROBE...
#
# Fails, naming the packages, if any is missing. `install` first tries apt-get, where there is one.
# A probe is a pkg-config module (x.pc), a header (x.h) or a command. PACKAGES_HINT says what they are for.
set -eu
mode=$1
shift

present() {
    case $1 in
    *.pc) ${PKG_CONFIG:-pkg-config} --exists "${1%.pc}" ;;
    *.h) echo "#include <$1>" | ${CC:-cc} -E - ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

missing=
for package; do
    present "${package#*:}" || missing="$missing ${package%%:*}"
done
[ -n "$missing" ] || exit 0
[ -z "${PACKAGES_HINT:-}" ] || echo "$PACKAGES_HINT" >&2

if ! present apt-get; then
    echo "Install these packages, given here by their Debian names:$missing" >&2
    exit 1
fi

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
if [ "$mode" = check ] || ! present "${sudo:-env}"; then
    echo "Packages are missing. Install them as root with: apt-get install$missing" >&2
    exit 1
fi

echo "Installing missing packages with ${sudo:+sudo }apt-get:$missing"
# The lock keeps parallel make jobs from running apt-get at once.
$sudo flock "$0" sh -c "apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends$missing"
exec "$0" check "$@"
