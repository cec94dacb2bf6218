#!/usr/bin/env bash
# Installs what is missing, configures .build, and builds the CMake target $1.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/.build
# shellcheck source=.setup/conda.sh
source "$root/.setup/conda.sh"
# shellcheck source=.setup/toolkit.sh
source "$root/.setup/toolkit.sh"

if [[ ! -e $build/configured ]]; then
    echo "Preparing the first start. It takes about two minutes; later starts skip it."
    lessons=("$root"/labs/[0-9]*/README.md)
    [[ ! -e ${lessons[0]} ]] || echo "Meanwhile, read the first lesson: $(realpath --relative-base=. "${lessons[0]}")"
fi
situation=$(toolkit_situation)
if [[ -e $build/built && $(<"$build/built") != "$situation" ]]; then
    echo "Your nvcc or CUDALAB_CUDA has changed since the last build, so set-up runs again."
fi
prefix=$("$root/.setup/environment.sh")
PATH=${prefix:+$prefix/bin:}$PATH

mkdir -p "$build"
exec 9>"$build/lock"
flock 9

# CMake's cache holds absolute paths, so it cannot outlive a move or a change of tools.
configuration="$root|$prefix|$(own_nvcc)|$(nvcc_release)"
if [[ ! -e $build/configured || $(<"$build/configured") != "$configuration" ]]; then
    find "$build" -mindepth 1 -maxdepth 1 ! -name lock -exec rm -rf {} +
    # With its tools now on the PATH, a second look would find no need for the environment.
    with_progress Configuring "$build/build.log" cmake -S "$root" --preset default -B "$build" \
        -DCUDALAB_ENVIRONMENT:PATH="$prefix"
    echo "$configuration" >"$build/configured"
else
    : >"$build/build.log"
fi

# Dated before the build, so that a file saved while it runs counts as newer.
echo "$situation" >"$build/building"
# While this folder is there, only the targets named in it are up to date.
rm -rf "$build/partial" "$build/built"
mkdir "$build/partial"
with_progress "Building the workbook" "$build/build.log" cmake --build "$build" --target "$1" --parallel "$(nproc)"
[[ $1 == first_start ]] || rm -r "$build/partial"
mv "$build/building" "$build/built"
