# shellcheck shell=bash
# Says whether the machine's own CUDA Toolkit will do, and which to install if not.
# Source conda.sh before this file.
# shellcheck disable=SC2154

# A private one does not count. It is on the PATH when the workbook starts the launcher again.
own_nvcc() {
    local folder folders
    IFS=: read -ra folders <<<"$PATH:${CUDA_HOME:-/usr/local/cuda}/bin"
    for folder in "${folders[@]}"; do
        [[ -f $folder/nvcc && -x $folder/nvcc && ! $folder/../.. -ef $cache ]] || continue
        echo "${folder%/}/nvcc"
        return
    done
    return 1
}

# Prints its release, as in 13.0, or nothing.
nvcc_release() {
    local nvcc banner
    nvcc=$(own_nvcc) && banner=$("$nvcc" --version 2>/dev/null) || return 0
    [[ ! $banner =~ release\ ([0-9]+\.[0-9]+) ]] || echo "${BASH_REMATCH[1]}"
}

# Whether it is from CUDA 12 or 13, and accepts the machine's g++. A trial takes a second, so
# success is remembered.
nvcc_works() {
    local release marker
    release=$(nvcc_release)
    [[ $release == 1[23].* ]] || return
    # With none, it gets the private one, which is chosen to suit it.
    command -v g++ >/dev/null || return 0
    marker=$cache/nvcc-works-$({ own_nvcc && echo "$release ${NVCC_CCBIN-}" && g++ --version; } | short_hash)
    [[ ! -e $marker ]] || return 0
    (cd / && "$(own_nvcc)" -c -x cu /dev/null -o /dev/null) &>/dev/null || return
    { mkdir -p "$cache" && touch "$marker"; } 2>/dev/null || true
}

# Prints the release that is tested for the major release $1.
tested_release() {
    if (($1 == 12)); then echo 12.9; else echo 13.0; fi
}

# CUDA 13 needs a driver from release 580 on, and a card of compute capability 7.5 or more.
newest_major_for_gpu() {
    local card
    card=$(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null) || card=
    if [[ $card =~ ^([0-9]+)[0-9.]*,\ ([0-9]+)\.([0-9]) ]] &&
        ((BASH_REMATCH[1] < 580 || BASH_REMATCH[2] * 10 + BASH_REMATCH[3] < 75)); then
        echo 12
    else
        echo 13
    fi
}

# Changes when set-up might choose another toolkit.
toolkit_situation() {
    echo "${CUDALAB_CUDA-}|$(own_nvcc)|$(nvcc_release)"
}
