# shellcheck shell=bash
# What the Gradescope and PrairieLearn scripts share. Set $tool to this folder, and source this file.
# shellcheck disable=SC2154

# Students' code may run as another user, who must be able to reach the compiler.
export XDG_CACHE_HOME=/opt/cudalab-cache
# shellcheck source=common/packaging/templates/toolchain.sh
source "$tool/toolchain.sh"

# The assignment's time zone, if it names one.
[[ ! -d $tool/zoneinfo ]] || export TZDIR=$tool/zoneinfo

revive_programs
[[ ! -e $own_tools/.complete ]] || use_own_tools

stop_in_time=()

# Add options here: --memory MIB if the container has more than 768 MB, or --isolation.
autograde() {
    "${stop_in_time[@]}" "$tool/bin/cudalab" autograde "$@" --package "$tool" --labs "$tool/course-labs"
}

# A platform throws away the results of a grader that passes its time limit. Ours are saved after
# each exercise, so it is stopped before then.
autograde_in_time() {
    local margin=30
    local left=$(($(tr -dc 0-9 <"$tool/time-limit") - margin - SECONDS))
    local stop_in_time=(timeout --kill-after=5 "$((left > 1 ? left : 1))")
    autograde "$@" || echo "The grader ended with status $?. What it had not finished is NOT GRADED."
}
