#!/usr/bin/env bash
# Runs the lesson's example under Nsight Compute, on a GPU. It prints each command and its output.
# h200.txt is what it printed.
set -euo pipefail

lab=$(cd "$(dirname "$0")/.." && pwd)
for tool in nvcc ncu; do
    command -v "$tool" >/dev/null || { echo "capture.sh: $tool is not on the PATH" >&2; exit 3; }
done

# nvcc hands its paths to a shell, so it is given only plain names, in a scratch folder.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$lab/../../common/check/cudalab" "$scratch"
awk '/^```$/ && inside { exit } inside; /^<!-- example/ { getline; inside = 1 }' "$lab/README.md" >"$scratch/iterate.cu"
cd "$scratch"

show() {
    echo "\$ $*"
    "$@" 2>&1 | sed "s|$scratch/||g; s/ *$//"
    echo
}

show nvcc --version
show nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
show nvcc -arch=native -I . -Xptxas -v iterate.cu -o iterate
show ncu --clock-control none ./iterate 67108864
show ncu --clock-control none --metrics dram__bytes.sum,smsp__inst_executed.sum ./iterate 67108864
