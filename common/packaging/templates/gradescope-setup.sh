#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -euo pipefail
umask 022

tool=/autograder/source/workbook
# shellcheck source=common/packaging/templates/autograder.sh
source "$tool/autograder.sh"

"$tool/bin/cudalab" --version ||
    fail "the programs do not run on this image. Choose a newer one, or pack on an older x86-64 Linux."

if ! nvcc_suits; then
    if ! command -v curl >/dev/null; then
        apt-get update
        apt-get install --yes curl ca-certificates
    fi
    CUDALAB_DOWNLOAD_MICROMAMBA=yes use_own_tools
fi

# A fault shows now, in the image's log, and not on the first submission.
chmod o= /autograder/source
autograde trial
