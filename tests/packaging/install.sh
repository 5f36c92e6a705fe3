#!/bin/sh
# Installs into a scratch folder, uses what is there, and uninstalls.
set -eu
# shellcheck source=tests/packaging/shared.sh
. tests/packaging/shared.sh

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
