#!/usr/bin/env bash
# Runs one of the scripts here with the book's own Node.js, on the program that CUDALAB_PROGRAM names.
# A tool that cannot be installed skips the test (status 4), except in CI.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$here/../..")
# shellcheck source=.setup/conda.sh
source "$root/.setup/conda.sh"

missing() {
    echo "$1" >&2
    [[ ${CI-} != true ]] || exit 1
    exit 4
}

tools=$(private_environment "$(<"$root/docs/book/environment.yml")")/bin || missing "Node.js could not be installed."
export CUDALAB_PROGRAM=${CUDALAB_PROGRAM:-$root/.build/bin/cudalab}

if [[ $1 == editor.test.mjs ]]; then
    NODE_PATH=$cache/debug-client-$(short_hash <"$here/package-lock.json")/node_modules
    export NODE_PATH
    if [[ ! -e $NODE_PATH/.complete ]]; then
        mkdir -p "$NODE_PATH"
        cp "$here"/package{,-lock}.json "$NODE_PATH/.."
        (cd "$NODE_PATH/.." && PATH=$tools:$PATH npm ci --ignore-scripts --no-audit --no-fund) ||
            missing "npm could not install @vscode/debugadapter-testsupport."
        touch "$NODE_PATH/.complete"
    fi
fi
exec "$tools/node" "$here/$1" "${@:2}"
