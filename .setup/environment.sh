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
    has_nvcc && cmake -G Ninja -S "$root/.setup/probe" -B "$scratch" &>/dev/null
)

[[ $(uname -s) == Linux ]] ||
    fail "the workbook runs on Linux. Use WSL2 on Windows, or the dev container on macOS."

wanted=$(<"$root/environment.yml")
has_nvcc || wanted+=$(printf '\n  - %s' cuda-nvcc cuda-cudart-dev "cuda-version=$(suitable_cuda_version)")

if [[ -e $(environment_folder "$wanted")/.complete ]] || ! machine_has_everything; then
    private_environment "$wanted"
fi
