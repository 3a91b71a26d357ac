# shellcheck shell=bash
# Completes ocf-run, ocf-lint and ocf-ha. It asks the programs, so it knows what they do.

_ocfkit_run_operands() {
    local program=$1 agent='' after=0 word
    shift
    for word; do
        if [[ $word == ocf:*:* && -z $agent ]]; then agent=$word; elif [[ $agent && $word != -* ]]; then after=1; fi
    done
    if [[ -z $agent ]]; then
        "$program" --help | sed -nE 's/^  ocf-run (\[OPTIONS\] )?([a-z]+)( .*)?$/\2/p'
        "$program" list
    elif ((after)) || [[ " $* " == *" test "* ]]; then
        "$program" describe "$agent" | sed -nE '/^Parameters/,/^$/s/^  ([^ ]+).*/\1=/p'
    else
        "$program" describe "$agent" | sed -nE '/^Actions/,/^$/s/^  ([^ ]+).*/\1/p'
    fi
}

# The names in one table of `status`, from the store that the line names.
_ocfkit_ha_names() {
    local table=$1
    shift
    timeout 5 "$@" status | sed -nE "/^$table /,/^\$/{/^$table /d;s/^([^ ]+) .*/\\1/p}"
}

_ocfkit_ha_operands() {
    local asker=("$1") operands=() valued
    valued=$("$1" --help | sed -nE 's/^  (--[a-z-]+) [^ ].*/\1/p')
    shift
    while (($#)); do
        if [[ $1 != -* ]]; then
            operands+=("$1")
        elif grep -qxF -- "$1" <<<"$valued"; then
            (($# > 1)) || return 0
            asker+=("$1" "$2")
            shift
        elif [[ $1 == *=* ]]; then
            asker+=("$1")
        fi
        shift
    done
    case ${#operands[@]}:${operands[0]-} in
    0:) "${asker[0]}" --help | sed -nE 's/^  ocf-ha ([a-z-]+) .*/\1/p' | uniq ;;
    1:config | 1:attribute) "${asker[0]}" --help | sed -nE "s/^  ocf-ha ${operands[0]} ([a-z]+) .*/\\1/p" ;;
    [23]:config) timeout 5 "${asker[@]}" config history | sed -nE 's/^([0-9]+) .*/\1/p' ;;
    3:attribute) timeout 5 "${asker[@]}" attribute list "${operands[2]}" | sed -nE '1d;s/^[^ ]+ +([^ ]+) .*/\1/p' ;;
    1:leave) timeout 10 "${asker[0]}" members | sed -nE '2,/^$/s/^([^ ]+) .*/\1/p' ;;
    1:maintenance) printf '%s\n' on off ;;
    1:disarm) printf '%s\n' freeze ignore ;;
    1:confirm-down | 1:fence | 2:maintenance | 2:migrate | 2:relocate | 2:cleanup | 2:attribute)
        _ocfkit_ha_names NODE "${asker[@]}"
        ;;
    1:explain | 1:events | 1:start | 1:stop | 1:disable | 1:ignore | 1:restart | 1:cleanup | 1:migrate | 1:relocate)
        _ocfkit_ha_names SERVICE "${asker[@]}"
        ;;
    esac
}

_ocfkit() {
    # Bash splits words at colons and equals signs, so the line is split anew.
    local program=$1 line=${COMP_LINE:0:COMP_POINT} words current='' choices='' choice
    read -ra words <<<"$line"
    if [[ $line != *[[:space:]] ]]; then
        current=${words[-1]}
        unset 'words[-1]'
    fi
    case ${words[-1]}:$current in
    *:-*) choices=$("$program" --help | grep -oE -- '--[a-z-]+') ;;
    --format:*) choices=$'text\njson\nsarif\ngithub' ;;
    --graph:*) choices=$'dot\nmermaid' ;;
    --on-exit:*) choices=$'keep\nstop' ;;
    --explain:*) choices=$("$program" --explain all | sed -n 's/^## //p') ;;
    *)
        if [[ $program == *ocf-ha ]]; then
            choices=$(_ocfkit_ha_operands "$program" "${words[@]:1}" 2>/dev/null)
        elif [[ $program == *ocf-run ]] && ! "$program" --help | grep -qE -- "^  ${words[-1]//[^a-z-]/} [A-Z]"; then
            choices=$(_ocfkit_run_operands "$program" "${words[@]:1}" 2>/dev/null)
        fi
        ;;
    esac
    COMPREPLY=()
    while IFS= read -r choice; do
        [[ -z $choice || $choice != "$current"* ]] || COMPREPLY+=("${choice#"${current%"${current##*:}"}"}")
    done <<<"$choices"
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -o default -F _ocfkit ocf-run ocf-lint ocf-ha
