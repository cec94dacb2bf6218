# shellcheck shell=bash
# Runs a long step with its output in a log, and shows one line of progress in its place.

# Prints the line for a step that has run for $1 seconds. $2 is Ninja's last count, as in 12/60.
progress_line() {
    local seconds=$1 finished=${2%/*} total=${2#*/} width=30 bar left
    if ((${total:-0} == 0)); then
        echo "$seconds s"
        return
    fi
    printf -v bar '%*s' $((width * finished / total)) ''
    printf '[%-*s] %3d%%' "$width" "${bar// /#}" $((100 * finished / total))
    # The first few files say little about the rest.
    if ((finished * 8 >= total && seconds >= 3)); then
        left=$(((seconds * (total - finished) / finished + 5) / 5 * 5))
        if ((left < 100)); then printf '  about %d s left' "$left"; else printf '  about %d min left' $(((left + 30) / 60)); fi
    fi
    echo
}

# with_progress LABEL LOG COMMAND...: adds to the log, and shows the end of it if the command fails.
with_progress() {
    local label=$1 log=$2 start=$SECONDS
    shift 2
    (
        set -o pipefail
        "$@" 2>&1 | tee -a "$log" | {
            [[ -t 2 ]] || exec cat >/dev/null
            count=
            # A status above 128 only means that a second has passed.
            while IFS= read -r -t 1 line || (($? > 128)); do
                [[ ! $line =~ ^\[([0-9]+/[0-9]+)\] ]] || count=${BASH_REMATCH[1]}
                printf '\r\e[K%s %s' "$label" "$(progress_line $((SECONDS - start)) "$count")" >&2
            done
            printf '\r\e[K' >&2
        }
    ) && return
    tail -n 25 "$log" | cut -c 1-300 >&2
    echo "The whole log is $log" >&2
    return 1
}
