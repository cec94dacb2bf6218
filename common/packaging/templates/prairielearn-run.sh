#!/usr/bin/env bash
# PrairieLearn runs this, as root, for each submission.
set -euo pipefail
# After any other status, PrairieLearn ignores the results.
trap 'exit 0' EXIT

mkdir -p /grade/results /grade/student
# The grader replaces this as soon as it starts.
echo '{"gradable": false, "format_errors": "The grader could not start. Please tell your instructor."}' \
    >/grade/results/results.json

# Closed to students' code, and then opened again for whoever collects the results.
mode=$(stat --format=%a /grade)
trap 'chmod "$mode" /grade || true; exit 0' EXIT
chmod o= /grade

tool=/grade/tests/workbook
# shellcheck source=common/packaging/templates/autograder.sh
source "$tool/autograder.sh"

nvcc_suits || fail "the question's image needs g++, and the nvcc of CUDA $cuda_major."
autograde_in_time prairielearn /grade/student --results /grade/results/results.json
