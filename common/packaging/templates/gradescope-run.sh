#!/usr/bin/env bash
# Gradescope runs a copy of this, as root, for each submission.
set -euo pipefail

mkdir -p /autograder/results
chmod o= /autograder/{source,submission,results}
# The grader replaces this as soon as it starts.
echo '{"score": 0, "output": "NOT GRADED. The grader could not start. Please tell your instructor."}' \
    >/autograder/results/results.json

tool=/autograder/source/workbook
# shellcheck source=common/packaging/templates/autograder.sh
source "$tool/autograder.sh"

autograde_in_time gradescope /autograder/submission --results /autograder/results/results.json \
    --metadata /autograder/submission_metadata.json
