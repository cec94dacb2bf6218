#!/usr/bin/env bash
# Writes NAME.txt beside each program here: what cuda-gdb prints for its `//:` commands. It needs a GPU.
set -euo pipefail

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

record() {
    nvcc -g -G -arch=native "$1.cu" -o "$scratch/$1"
    # cuda-gdb takes a condition on threadIdx only once a kernel has started.
    local commands=(-ex 'set cuda break_on_launch application' -ex run) command
    while IFS= read -r command; do
        commands+=(-ex "${command/#run/continue}")
    done < <(sed -n 's|^//: ||p' "$1.cu")
    {
        echo "# $(cuda-gdb --version 2>&1 | grep -m1 -o 'cuda-gdb [0-9.]\+'), $(nvidia-smi --query-gpu=name --format=csv,noheader)"
        cuda-gdb -q -batch "${commands[@]}" "$scratch/$1" </dev/null | tee >(cat >&2) | grep '^[$][0-9]* = '
    } >"$1.txt"
}

for program in *.cu; do record "${program%.cu}"; done
