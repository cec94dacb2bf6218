#!/usr/bin/env bash
# Runs book.test.mjs with the book's own Node.js. Arguments go to it, such as --test-name-pattern=search.
# A missing tool skips the test (status 4), except in CI, where nothing else builds the book.
set -euo pipefail

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=.setup/conda.sh
source "$root/.setup/conda.sh"

missing() {
    echo "$1" >&2
    [[ ${CI-} != true ]] || exit 1
    exit 4
}

tools=$(private_environment "$(<"$root/docs/book/environment.yml")")/bin ||
    missing "The book's tools could not be installed."

has_chromium=$(command -v chromium || true)
[[ -n $has_chromium || ${CI-} != true ]] || missing "Chromium is not on PATH."
CHROMIUM=$has_chromium "$tools/node" --test --test-reporter=spec "$@" "$root/tests/lessons/book.test.mjs"
[[ -n $has_chromium ]] || missing "Chromium is not on PATH, so the book was built but not used."
