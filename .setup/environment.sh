#!/usr/bin/env bash
# Prints the private environment's folder, installing it first if needed.
# Prints nothing when the machine already has everything.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=.setup/conda.sh
source "$root/.setup/conda.sh"

machine_has_everything() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cmake -G Ninja -S "$root/.setup/probe" -B "$scratch" &>/dev/null
)

[[ $(uname -s) == Linux ]] ||
    fail "the workbook runs on Linux. Use WSL2 on Windows, or the dev container on macOS."

toolkit=${CUDALAB_CUDA-}
if [[ -n $toolkit ]]; then
    [[ $toolkit =~ ^1[23](\.[0-9]+)?$ ]] ||
        fail "CUDALAB_CUDA is \"$toolkit\", but the workbook works with CUDA 12 and 13. Try 12.9 or 13.0."
elif has_nvcc; then
    release=$(nvcc_release)
    [[ -z $release || $release == 1[23].* ]] ||
        fail "your nvcc is from CUDA $release, but the workbook works with CUDA 12 and 13." \
            "Put one of those first on your PATH. Or run \`export CUDALAB_CUDA=$(suitable_cuda_version)\`," \
            "and the workbook will install and use its own."
else
    toolkit=$(suitable_cuda_version)
fi

wanted=$(<"$root/environment.yml")
[[ -z $toolkit ]] || wanted+=$(printf '\n  - %s' cuda-nvcc cuda-cudart-dev "cuda-version=$toolkit")

if [[ -n $toolkit || -e $(environment_folder "$wanted")/.complete ]] || ! machine_has_everything; then
    private_environment "$wanted"
fi
