# shellcheck shell=sh
# Gives $work, a scratch folder, and the checks of an installed tree.

work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect WHAT PATTERN TEXT
expect() {
    # shellcheck disable=SC2254
    case $3 in $2) ;; *) fail "$1: expected $2, but saw: $3" ;; esac
}

# What bash offers for the last of these words.
bash_offers() {
    bash -c '. "$0" && COMP_WORDS=(debrief "$@") COMP_CWORD=$# &&
        _debrief debrief "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" && echo "${COMPREPLY[*]}"' \
        "$tree/share/bash-completion/completions/debrief" "$@"
}

subcommands() { "$tree/bin/debrief" help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'; }
flags_of() { "$tree/bin/debrief" "$1" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'; }

check_man_and_bash() {
    page=$(gzip -dcf "$tree"/share/man/man1/debrief.1* | sed 's/\\&//g; s/\\-/-/g; s/\\f.//g')
    expect subcommands '*serve*help' "$(subcommands)"
    expect bash "--help --version $(subcommands | xargs)" "$(bash_offers '')"
    for name in $(subcommands); do
        expect bash "$(flags_of "$name" | xargs)" "$(bash_offers "$name" -)"
        part=$(printf '%s\n' "$page" | sed -n "/^.SH OPTIONS/,/^.SS/p; /^.SS debrief $name\\b/,/^.S[SH]/p")
        for flag in $(flags_of "$name"); do expect "man, $name" "*debrief $name*$flag*" "$part$part"; done
    done
    touch ruin.json
    expect bash 'full normal' "$(bash_offers serve --sync '')"
    expect bash normal "$(bash_offers serve --sync '=' n)"
    expect bash 'ruin.json rush' "$(bash_offers run --bots ru)"
    expect bash ruin.json "$(bash_offers export 1 -o ru)"
    expect bash '' "$(bash_offers run --seed '')"
    expect bash vocabulary "$(bash_offers show v)"
}

# The example is linked with a file that has the names of a public and a private function for its own.
check_library() {
    library=$(find "$tree/lib" -name libdebrief.a)
    expect 'symbols with no prefix' '' "$(nm -g --defined-only "$library" | awk 'NF == 3 && $3 !~ /^debrief_/')"
    echo 'int table_add, game_tick, walk_toward;' >own.c
    flags=$(PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_PATH=${library%/*}/pkgconfig pkg-config --cflags --libs debrief)
    # shellcheck disable=SC2086
    ${CC:-cc} -Wall -Werror "$tree/share/doc/debrief/examples/embed.c" own.c $flags -o embed
    expect 'the example' 'tick *: player 1 lost unit *player 2 won by conquest at tick *' "$(./embed)"
}

# check_tree DESTDIR PREFIX
check_tree() {
    root=$1 tree=$1$2
    cd "$(mktemp -d "$work/empty.XXXXXX")" || exit
    "$tree/bin/debrief" run --ticks 20 >/dev/null
    expect 'the extension' 21 \
        "$(sqlite3 debrief.db ".load $tree/lib/debrief/debrief" 'SELECT count(*) FROM unit_track(1, 1)')"
    expect 'the unit' "*ExecStart=$2/bin/debrief serve *" "$(find "$root/" -name debrief.service -exec cat {} +)"
    check_man_and_bash
    check_library
    cd "$OLDPWD" || exit
}
