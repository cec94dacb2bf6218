#!/usr/bin/env bash
# Starts the workbook: its ready programs where they suit this machine, or else its source.
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
tool=$root/.workbook/$(<"$root/.workbook/current")
# shellcheck source=common/packaging/templates/toolchain.sh
source "$tool/toolchain.sh"

ready_programs_suit() {
    local lab entry
    # An earlier handout's exercise may have come with other programs than these.
    for lab in "$root"/{labs,course-labs}/*/lab.toml; do
        [[ -e $lab ]] || continue
        for entry in "${lab%/*}"/handed-out/*.toml; do
            entry=${entry##*/}
            [[ -e $tool/ready/${entry%.toml} ]] || return
        done
    done
    "$tool/bin/cudalab" --version &>/dev/null || return
    nvcc_suits && return
    # A working nvcc of the other major release is kept, and so is an old driver.
    if { nvcc_works && [[ $(nvcc_release) != "$cuda_major".* ]]; } || (($(newest_major_for_gpu) < cuda_major)); then
        return 1
    fi
    use_own_tools
}

# It is built outside the handout, which a student may zip and hand in.
run_from_source() {
    local source labs
    source=$cache/handout-$(short_hash <<<"$tool")
    [[ -d $tool/source ]] || fail "this handout's programs do not suit this machine, and it has no source."
    if [[ ! -e $source/labs.sum ]]; then
        mkdir -p "$source"
        cp -R "$tool/source/." "$source"
        chmod +x "$source/cudalab" "$source"/.setup/*.sh
        ln -sfn "$root/labs" "$source/labs"
        ln -sfn "$root/my-labs" "$source/my-labs"
    fi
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
ready_programs_suit || run_from_source "$@"
exec "$tool/bin/cudalab" "$@"
