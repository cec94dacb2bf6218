#!/usr/bin/env bash
# Prints the private environment's folder, installing it first if needed.
# Prints nothing when the machine already has everything.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=.setup/conda.sh
source "$root/.setup/conda.sh"
# shellcheck source=.setup/toolkit.sh
source "$root/.setup/toolkit.sh"

machine_has_everything() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cmake -G Ninja -S "$root/.setup/probe" -B "$scratch" &>/dev/null
)

# Debian and Ubuntu keep them among the system's, which the private g++ must not read.
has_headers_in_usr_include() {
    [[ $("$(own_nvcc)" -M -x cu /dev/null 2>/dev/null) == *" /usr/include/cuda_runtime.h"* ]]
}

# Prints environment.yml, for the release of CUDA in $1. Further arguments are further packages.
packages_for() {
    local list package
    list=$(<"$root/environment.yml")
    # These releases do not accept g++ 13, or conda-forge's packages of them do not.
    [[ $1 != 12.[0-5] ]] || list=${list/gxx=13/gxx=12}
    echo "$list"
    for package in "${@:2}"; do echo "  - $package"; done
}

[[ $(uname -s) == Linux ]] ||
    fail "the workbook runs on Linux. Use WSL2 on Windows, or the dev container on macOS."

toolkit=${CUDALAB_CUDA-}
if [[ -n $toolkit ]]; then
    [[ $toolkit =~ ^1[23](\.[0-9]+)?$ ]] ||
        fail "CUDALAB_CUDA is \"$toolkit\", but the workbook works with CUDA 12 and 13. Try 12.9 or 13.0."
elif ! own_nvcc >/dev/null; then
    reason="There is no nvcc"
elif ! nvcc_works; then
    release=$(nvcc_release)
    reason="Your nvcc is from CUDA $release, and the workbook needs 12 or 13"
    [[ -n $release && $release != 1[23].* ]] || reason="Your nvcc cannot compile with this machine's g++"
else
    wanted=$(packages_for "$(nvcc_release)")
    [[ -e $(environment_folder "$wanted")/.complete ]] || ! machine_has_everything || exit 0
    ! has_headers_in_usr_include || reason="The workbook's compiler cannot use your CUDA headers in /usr/include"
fi

[[ -z ${reason-} ]] || toolkit=$(tested_release "$(newest_major_for_gpu)")
[[ -z $toolkit ]] || wanted=$(packages_for "$toolkit" cuda-nvcc cuda-cudart-dev "cuda-version=$toolkit")
[[ -z ${reason-} || -e $(environment_folder "$wanted")/.complete ]] ||
    echo "$reason, so the workbook gets a private CUDA $toolkit." >&2
private_environment "$wanted"
