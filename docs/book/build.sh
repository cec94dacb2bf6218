#!/usr/bin/env bash
# ./cudalab book [--out FOLDER]: builds the lessons, the manual and the API reference as one site.
set -euo pipefail

root=$(readlink -f "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..")
# shellcheck source=.setup/conda.sh
source "$root/.setup/conda.sh"

refuse() {
    printf 'cudalab: %s\n' "$*" >&2
    exit 2
}

usage="./cudalab book [--out FOLDER]"
case $#:${1-} in
0:) out=$root/.build/book ;;
2:--out) out=$(realpath -m -- "$2") || refuse "usage: $usage" ;;
1:-h | 1:--help) exec printf '%s\n' "Builds the book, in .build/book by default." "Usage: $usage" ;;
*) refuse "usage: $usage" ;;
esac
[[ ! -e $out || -e $out/.cudalab-book || (-d $out && -z $(ls -A "$out")) ]] ||
    refuse "$out is in use. Name a new or empty folder, or one that holds an earlier book."

tools=$(private_environment "$(<"$root/docs/book/environment.yml")")/bin

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
"$tools/node" "$root/docs/book/build.mjs" "$root" "$stage" "$tools" >&2 || fail "the book was not built."

touch "$stage/site/.cudalab-book"
mkdir -p "$out" || refuse "cannot create $out."
cp -r "$stage/site/." "$out"
echo "$out/index.html"
