#!/bin/sh
# Usage: packages.sh TEST_SERVICE
#
# Installs HEAD from a clone, from the tarball and from the .deb. With their sources gone, each then does the
# README's walk in an empty folder.
set -eu
# shellcheck source=tests/packaging/shared.sh
. tests/packaging/shared.sh
test_service=$1

from_clone() {
    git clone -q "file://$PWD" "$work/source"
    make -C "$work/source" install DESTDIR="$work/clone" PREFIX=/usr/local
    make -C "$work/source" dist deb
    mv "$work"/source/build/*.tar.gz "$work"/source/build/*.deb "$work"
    rm -rf "$work/source"
}

check_reproducible() (
    umask 077
    git clone -q "file://$PWD" "$work/other"
    make -C "$work/other" dist
    cmp "$work"/other/build/*.tar.gz "$work"/*.tar.gz || fail 'two clones gave different tarballs'
    rm -rf "$work/other"
)

# Prints a PATH that has all that this one has, but for Node and git.
lean_path() {
    printf '%s\n' "$PATH" | tr : '\n' | while read -r folder; do
        links=$(mktemp -d "$work/path.XXXXXX")
        [ ! -d "$folder" ] || find "$folder/" -mindepth 1 -maxdepth 1 -exec ln -s -t "$links" {} +
        (cd "$links" && rm -f node nodejs npm npx git && pwd)
    done | paste -sd:
}

from_tarball() {
    tar -xf "$work"/*.tar.gz -C "$work"
    PATH=$(lean_path) make -C "$work"/debrief-*/ install DESTDIR="$work/tarball" PREFIX=/usr/local
    rm -rf "$work"/debrief-*/
}

from_deb() {
    lintian --allow-root --fail-on error,warning "$work"/*.deb
    dpkg-deb --extract "$work"/*.deb "$work/deb"
}

check_debugger() {
    : >"$work/serve.log"
    "$tree/bin/debrief" serve --quiet --db "$root.db" --listen 127.0.0.1:0 >"$work/serve.log" &
    server=$!
    until url=$(grep -o 'http://.*' "$work/serve.log"); do kill -0 "$server" && sleep 0.1 || exit; done
    expect 'the page' '*debugger.js*' "$(curl -fsS "$url/")"
    curl -fsS "$url/web/debugger.js" -o "$root.js"
    cmp "$root.js" "$work/clone.js"
    kill "$server" && wait "$server"
    server=
    grep -q 'npm package preact' "$tree/share/doc/debrief/copyright" || fail "the bundle's licences are missing"
}

fish_offers() {
    # shellcheck disable=SC2016
    fish --no-config -c 'source $argv[1]; complete -C $argv[2]' "$tree/share/fish/vendor_completions.d/debrief.fish" \
        "debrief $1" | cut -f1 | xargs
}

check_man_fish_and_zsh() {
    expect "man's warnings" '' "$(man --warnings -l "$tree"/share/man/man1/debrief.1* 2>&1 >/dev/null)"
    for offers in fish_offers "zsh -f tests/packaging/offers.zsh $(dirname "$tree"/share/zsh/*/_debrief)"; do
        expect "$offers" '*tournament*' "$($offers tou)"
        expect "$offers" '*--token-file*' "$($offers 'serve --to')"
        expect "$offers" '*normal*' "$($offers 'serve --sync n')"
        expect "$offers" '*crossroads*' "$($offers 'run --map cro')"
        expect "$offers" '*README.md*' "$($offers 'run --map READ')"
        expect "$offers" '*README.md*' "$($offers 'import READ')"
    done
}

from_clone
check_reproducible
from_tarball
from_deb
for place in clone:/usr/local tarball:/usr/local deb:/usr; do
    check_tree "$work/${place%:*}" "${place#*:}"
    DEBRIEF=$tree/bin/debrief "$test_service" the_readme_can_be_followed
    check_debugger
    check_man_fish_and_zsh
    echo "from the ${place%:*}: passed"
done
