#!/usr/bin/env bash
# Builds the CMake target $1, which the first start left out. The workbook calls it when it needs one.
# $2 says what that is, in words.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/.build
# shellcheck source=.setup/progress.sh
source "$root/.setup/progress.sh"

exec 9>"$build/lock"
flock 9
[[ -d $build/partial && ! -e $build/partial/$1 ]] || exit 0
cmake=$(sed -n 's/^CMAKE_COMMAND:INTERNAL=//p' "$build/CMakeCache.txt")
with_progress "Building $2" "$build/build.log" "$cmake" --build "$build" --target "$1" --parallel "$(nproc)"
touch "$build/partial/$1"
