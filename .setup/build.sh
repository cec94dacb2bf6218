#!/usr/bin/env bash
# Builds the CMake target $1 in .build, after installing whatever that needs.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/.build
# shellcheck source=.setup/conda.sh
source "$root/.setup/conda.sh"

prefix=$("$root/.setup/environment.sh")
PATH=${prefix:+$prefix/bin:}$PATH
release=$(nvcc_release)

mkdir -p "$build"
exec 9>"$build/lock"
flock 9

# CMake's cache holds absolute paths, so it cannot outlive a move or a change of tools.
configuration="$root|$prefix|$(command -v nvcc || true)|$release"
if [[ ! -e $build/configured || $(<"$build/configured") != "$configuration" ]]; then
    echo "Preparing the first build. It takes a few minutes; later starts skip it."
    find "$build" -mindepth 1 -maxdepth 1 ! -name lock -exec rm -rf {} +
    # With its tools now on the PATH, a second look would find no need for the environment.
    cmake -S "$root" --preset default -B "$build" --log-level=WARNING \
        -DCUDALAB_ENVIRONMENT:PATH="$prefix"
    echo "$configuration" >"$build/configured"
fi

# Dated before the build, so that a file saved while it runs counts as newer. It holds the
# major release of CUDA whose runtime the simulator stands in for.
echo "${release%%.*}" >"$build/building"
cmake --build "$build" --target "$1" --parallel "$(nproc)"
mv "$build/building" "$build/built"
