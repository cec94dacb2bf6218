#!/usr/bin/env bash
# Starts the workbook: its ready programs where they suit this machine, or else its source.
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
tool=$root/.workbook/$(<"$root/.workbook/current")
# shellcheck source=common/packaging/templates/toolchain.sh
source "$tool/toolchain.sh"

# Links are made here, because not every way of unzipping keeps them.
link() {
    [[ -L $2 ]] || ln -sfn "$1" "$2"
}

ready_programs_suit() {
    local lab driver_wants
    # An earlier handout's lab may have come with other programs than these.
    for lab in "$root"/{labs,course-labs}/*/lab.toml; do
        lab=${lab%/*}
        [[ ! -d $lab || -e $tool/ready/${lab##*/} ]] || return
    done
    "$tool/bin/cudalab" --version &>/dev/null || return
    nvcc_suits && return
    driver_wants=$(suitable_cuda_version)
    if has_nvcc || ((${driver_wants%%.*} < ${cuda_version%%.*})); then return 1; fi
    use_own_tools
}

run_from_source() {
    local source=$tool/source labs
    [[ -d $source ]] || fail "this handout's programs do not suit this machine, and it has no source."
    [[ -x $source/cudalab ]] || chmod +x "$source/cudalab" "$source"/.setup/*.sh
    link ../../../labs "$source/labs"
    link ../../../my-labs "$source/my-labs"
    mkdir -p "$root/my-labs"
    # A new handout's files can be dated before the last build.
    labs=$(find "$root/labs" -type f -exec cksum {} + | sort | cksum)
    if [[ ! -e $source/labs.sum || $(<"$source/labs.sum") != "$labs" ]]; then
        find "$root/labs" -type f -exec touch {} +
        rm -f "$source/.build/built"
        echo "$labs" >"$source/labs.sum"
    fi
    exec "$source/cudalab" "$@"
}

[[ $(uname -s) == Linux ]] ||
    fail "the workbook runs on Linux. Use WSL2 on Windows, or the dev container on macOS."
[[ ${1-} != test ]] || fail "a handout has no tests of the workbook itself. Try ./cudalab check."
[[ ! -d $root/course-labs ]] || export CUDALAB_LABS=${CUDALAB_LABS:-$root/course-labs}

revive_programs
link ../../../.. "$tool/share/cudalab/checkout"
link ../../../../labs "$tool/share/cudalab/labs"
ready_programs_suit || run_from_source "$@"
exec "$tool/bin/cudalab" "$@"
