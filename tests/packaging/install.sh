#!/bin/sh
# Installs into a scratch folder, uses what is there, and uninstalls.
set -eu
# shellcheck source=tests/packaging/shared.sh
. tests/packaging/shared.sh

mkdir "$work/old"
printf 'Name: SQLite\nDescription: old\nVersion: 3.9.2\n' >"$work/old/sqlite3.pc"
printf '#define __GLIBC__ 2\n#define __GLIBC_MINOR__ 31\n' >"$work/old/features.h"
expect 'an old SQLite' 'Debrief needs SQLite 3.37 or later, and this system has 3.9.2.' \
    "$(PKG_CONFIG_PATH="$work/old" make -s packages-build 2>&1 | grep Debrief)"
expect 'an old glibc' 'Debrief needs glibc 2.34 or later, and this system has 2.31.' \
    "$(make -s packages-build PACKAGES_build= CPPFLAGS="-I$work/old" 2>&1 | grep Debrief)"

make -s install DESTDIR="$work/root" PREFIX=/opt/games
check_tree "$work/root" /opt/games

odd="$work/a b&c"
(umask 077 && make -s install PREFIX="$odd")
expect 'files that others cannot read' '' "$(find "$odd" ! -perm -004)"
grep -qxF "prefix=$odd" "$odd/lib/pkgconfig/debrief.pc" || fail 'the prefix is not kept as it was given'
touch "$odd/share/debrief/mine"
make -s uninstall PREFIX="$odd"
expect uninstall "$odd/share/debrief/mine" "$(find "$odd" -type f)"
make -s uninstall DESTDIR="$work/root" PREFIX=/opt/games
expect uninstall '' "$(find "$work/root" -type f -o -name '*debrief*')"
echo 'install, use and uninstall: passed'
