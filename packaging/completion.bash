# shellcheck shell=bash
# Completes ocf-run and ocf-lint. It asks the programs, so it knows what they do.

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
    --explain:*) choices=$("$program" --explain all | sed -n 's/^## //p') ;;
    *)
        if [[ $program == *ocf-run ]] && ! "$program" --help | grep -qE -- "^  ${words[-1]//[^a-z-]/} [A-Z]"; then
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

complete -o default -F _ocfkit ocf-run ocf-lint
