#!/bin/sh
# Usage: wheel.sh PYTHON WHEEL
#
# Installs the package from the wheel and from a git URL, each into a fresh environment outside the checkout, beside an
# installed Debrief. With each it runs the guide's bot and finds the shared library.
set -eu
# shellcheck source=tests/packaging/shared.sh
. tests/packaging/shared.sh
python=$(realpath -s "$(command -v "$1")") wheel=$(realpath "$2")
unset PYTHONPATH DEBRIEF

make -s install PREFIX="$work/prefix"
sed -n '/^cat > mine.py/,/^END/p' docs/python.md >"$work/write-bot.sh"
mkdir "$work/clone"
cp -R LICENSE python "$work/clone"
cd "$work"
git -C clone init -q
git -C clone add .
git -C clone -c user.name=test -c user.email=test@localhost commit -qm 'The package'
sh write-bot.sh
"$python" -m pip wheel --quiet --no-deps --no-index --no-build-isolation --wheel-dir from-git \
    "git+file://$work/clone#subdirectory=python"

for source in "$wheel" "$work"/from-git/*-py3-none-any.whl; do
    rm -rf fresh debrief.db*
    "$python" -m venv --without-pip fresh
    "$python" -m pip --python fresh install --quiet --no-index --root-user-action=ignore "$source"
    (
        PATH=$work/fresh/bin:$work/prefix/bin:$PATH
        debrief tournament --bots 'mine=exec:python3 mine.py,idle' --seeds 1 --ticks 400 >/dev/null
        expect 'the flaw' 1 "$(debrief sql never_built --param match=1 | grep -c 'minerals >= 15000')"
        expect 'the library' "$work/prefix/lib/debrief/libdebrief-arena.so" \
            "$(python3 -c 'from debrief import installed; print(installed.library("libdebrief-arena.so"))')"
        expect 'advice on Gymnasium' 1 "$(python3 -c 'import debrief.gym' 2>&1 | grep -c '^Module.*pip install gymnasium')"
    )
done
echo 'the wheel and the git URL: passed'
