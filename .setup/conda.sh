# shellcheck shell=bash
# Creates private conda-forge environments. Source this file, and call private_environment.

# Outside the checkout, because neither conda nor nvcc copes with every character in a path.
cache=${XDG_CACHE_HOME:-${HOME-}/.cache}/cudalab

fail() {
    printf 'cudalab: %s\n' "$*" >&2
    exit 3
}

has_nvcc() {
    command -v nvcc >/dev/null || [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]
}

# Prints the release of the nvcc that comes first, as in 13.0. $1 is a last folder to look in.
# shellcheck disable=SC2120
nvcc_release() {
    local banner
    banner=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin${1:+:$1} nvcc --version 2>/dev/null) || return 0
    [[ ! $banner =~ release\ ([0-9]+\.[0-9]+) ]] || echo "${BASH_REMATCH[1]}"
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

download_micromamba() {
    local answer=${CUDALAB_DOWNLOAD_MICROMAMBA-} platform=linux-64
    [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
    local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform
    if [[ -z $answer && -t 2 ]]; then
        read -r -p "Set-up needs micromamba, a small package manager. Download it from $url? [Y/n] " \
            answer </dev/tty
        answer=${answer:-yes}
    fi
    [[ $answer == [Yy]* ]] ||
        fail "set-up needs micromamba, mamba or conda. Install one, or set CUDALAB_DOWNLOAD_MICROMAMBA=yes."
    mkdir -p "$cache/bin"
    curl --fail --location --progress-bar --output "$cache/bin/micromamba.part" "$url" ||
        fail "could not download $url with curl."
    chmod +x "$cache/bin/micromamba.part"
    mv "$cache/bin/micromamba.part" "$cache/bin/micromamba"
}

package_manager() {
    local candidate
    for candidate in micromamba mamba conda "$cache/bin/micromamba"; do
        command -v "$candidate" && return
    done
    download_micromamba >&2
    echo "$cache/bin/micromamba"
}

# Prints the folder of the environment for $1, the text of an environment.yml.
environment_folder() {
    echo "$cache/environment-$(sha256sum <<<"$1" | cut -c1-12)"
}

# Prints that folder, after creating the environment if it is not complete.
private_environment() (
    prefix=$(environment_folder "$1")
    mkdir -p "$cache" || fail "cannot create $cache. Set XDG_CACHE_HOME to a folder you can write."
    exec 8>"$prefix.lock"
    flock 8
    if [[ ! -e $prefix/.complete ]]; then
        manager=$(package_manager) || exit
        printf 'Installing tools in %s (once; no root needed)...\n' "$prefix" >&2
        # Without the marker, whatever is there was left by an interrupted run.
        rm -rf "$prefix"
        printf '%s\n' "$1" >"$prefix.yml"
        CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
            "$manager" env create --prefix "$prefix" --file "$prefix.yml" >&2 8>&- ||
            fail "installing failed. Check the network and the free disk space, then run this again."
        touch "$prefix/.complete"
    fi
    echo "$prefix"
)
