#!/usr/bin/env bash
# ./cudalab test [--quick] [CTEST OPTIONS]: builds everything and runs the project's tests.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

selection=()
if [[ ${1-} == --quick ]]; then
    selection=(--label-exclude slow)
    shift
fi

"$root/.setup/build.sh" all >&2 || exit 3
prefix=$("$root/.setup/environment.sh")
[[ ! -x $prefix/bin/nvcc || -z $prefix ]] || PATH=$prefix/bin:$PATH
"${prefix:+$prefix/bin/}ctest" --test-dir "$root/.build" --parallel "$(nproc)" \
    --output-on-failure --no-tests=error --timeout 900 "${selection[@]}" "$@" || exit 1
