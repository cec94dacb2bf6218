#!/usr/bin/env bash
# Prints the private environment's folder, installing it first if needed.
# Prints nothing when the machine already has everything.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=.setup/conda.sh
source "$root/.setup/conda.sh"

has_nvcc() {
    command -v nvcc >/dev/null || [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]
}

# CUDA 13 needs a driver from release 580 on, and a card of compute capability 7.5 or more.
suitable_cuda_version() {
    local card
    card=$(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null) || card=
    if [[ $card =~ ^([0-9]+)[0-9.]*,\ ([0-9]+)\.([0-9]) ]] &&
        ((BASH_REMATCH[1] < 580 || BASH_REMATCH[2] * 10 + BASH_REMATCH[3] < 75)); then
        echo 12.9
    else
        echo 13.0
    fi
}

machine_has_everything() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    has_nvcc && cmake -G Ninja -S "$root/.setup/probe" -B "$scratch" &>/dev/null
)

[[ $(uname -s) == Linux ]] ||
    fail "the workbook runs on Linux. Use WSL2 on Windows, or the dev container on macOS."

wanted=$(<"$root/environment.yml")
has_nvcc || wanted+=$(printf '\n  - %s' cuda-nvcc cuda-cudart-dev "cuda-version=$(suitable_cuda_version)")

if [[ -e $(environment_folder "$wanted")/.complete ]] || ! machine_has_everything; then
    private_environment "$wanted"
fi
