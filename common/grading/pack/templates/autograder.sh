# shellcheck shell=bash
# What the Gradescope and PrairieLearn scripts share. Set $tool to this folder, and source this file.
# shellcheck disable=SC2154

# Students' code may run as another user, who must be able to reach the compiler.
export XDG_CACHE_HOME=/opt/cudalab-cache
# shellcheck source=common/grading/pack/templates/toolchain.sh
source "$tool/toolchain.sh"

revive_programs
[[ ! -e $own_tools/.complete ]] || use_own_tools

# Add options here: --memory MIB if the container has more than 768 MB, or --isolation.
autograde() {
    "$tool/bin/cudalab" autograde "$@" --package "$tool" --labs "$tool/course-labs"
}
