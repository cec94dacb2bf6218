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

doxygen=$(private_environment "$(<"$root/docs/book/environment.yml")")/bin/doxygen

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/pages"
cd "$root"

lessons=(labs/*/lab.toml)
# The manual is in the order of the README's links, and then of name.
mapfile -t manual < <({ grep -o '](docs/[^/)#]*\.md' README.md | cut -c3-; printf '%s\n' docs/*.md; } |
    awk '!seen[$0]++')
PAGES=$stage/pages/ LC_ALL=C awk -f docs/book/pages.awk \
    README.md "${lessons[@]/%lab.toml/README.md}" "${manual[@]}" || fail "the book was not built."

# Doxygen works among links, so it never sees the checkout's path, which may hold any character.
cd "$stage"
ln -s "$root/common" "$root/docs" "$root/labs" .
"$doxygen" docs/book/Doxyfile >&2 || fail "Doxygen found the faults above, so the book was not built."

sed -i 's/％/%/g; s/｜/|/g' html/*.html
# Only crawlers see this page, and it lists anchors that Doxygen did not write.
: >html/doxygen_crawl.html
touch html/.cudalab-book
mkdir -p "$out" || refuse "cannot create $out."
cp -r html/. "$out"
echo "$out/index.html"
