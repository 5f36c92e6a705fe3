#!/bin/sh
# Usage: deb.sh ROOT VERSION FOLDER
#
# Makes a .deb in FOLDER from ROOT, a tree that `make install` has filled. The maintainer is the last
# commit's author, unless MAINTAINER names one.
set -eu
root=$(realpath "$1") version=$2 doc=$1/usr/share/doc/debrief
umask 022
if [ -e .git ]; then
    : "${MAINTAINER:=$(git log -1 --format='%an <%ae>')}" "${SOURCE_DATE_EPOCH:=$(git log -1 --format=%ct)}"
fi
: "${MAINTAINER:?outside a git checkout, give MAINTAINER=\"Name <address>\"}" "${SOURCE_DATE_EPOCH:=$(date +%s)}"
export SOURCE_DATE_EPOCH

folder=$3
set -- "$root/usr/bin/debrief" "$root"/usr/lib/debrief/*.so
strip --strip-unneeded --remove-section=.comment "$@"
strip --strip-debug --enable-deterministic-archives --remove-section=.comment "$root"/usr/lib/*/libdebrief.a
ln -sf copyright "$doc/LICENSE"
printf 'debrief (%s) unstable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' \
    "$version" "$version" "$MAINTAINER" "$(date -uRd "@$SOURCE_DATE_EPOCH")" >"$doc/changelog"
gzip -9n "$doc/changelog" "$root/usr/share/man/man1/debrief.1"

# dpkg-shlibdeps wants to stand in a source package.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/debian" "$root/DEBIAN"
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "$@")

cat - tools/packaging/debian/control >"$root/DEBIAN/control" <<END
Package: debrief
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $MAINTAINER
Installed-Size: $(find "$root" -type f -printf '%s\n' | awk '{sum += int(($1 + 1023) / 1024)} END {print sum}')
Depends: ${depends#*=}
END
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
install -t "$root/DEBIAN" tools/packaging/debian/postinst tools/packaging/debian/prerm tools/packaging/debian/postrm
dpkg-deb --root-owner-group --build "$root" "$folder"
