# enforce's exit trap, format 1, for bash and zsh. Its arguments are the start of a folder's name, and a program to run
# when the shell ends in failure, or while that folder says that the session is loading a skill.
# It is read before every command, so it starts no process unless a trap is in use.
# Its variables are arrays, which `set -a` cannot export.

[ -x "$2" ] || return 0
__enforce_skill=("$1${CLAUDE_CODE_SESSION_ID-}")
__enforce_call=("${@:2}" "$PWD" "${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}")

# The program finds standard error at descriptor 9, so that not even its crash adds to the output.
__enforce_run() {
	[ "$1" = 0 ] && [ ! -e "${__enforce_skill[*]}" ] || { "${__enforce_call[@]}" </dev/null; } 9>&2 2>/dev/null || :
}

# zsh has a list of functions to call after the EXIT trap, so that trap stays the user's. Subshells call them too.
# A function defined through emulate keeps those options, whichever the command sets.
if [ -n "${ZSH_VERSION-}" ]; then
	emulate -R zsh +o xtrace -c '__enforce_exit() { local code=$?; (( ZSH_SUBSHELL )) || __enforce_run $code; }'
	case " ${zshexit_functions[*]-} " in
	*" __enforce_exit "*) ;;
	*) zshexit_functions+=(__enforce_exit) ;;
	esac
	return 0
fi

# These two keep our steps out of `set -x`, and leave $? as it was.
__enforce_pause() {
	__enforce_saved=("$?" "$-")
	set +x
}
__enforce_resume() {
	case ${__enforce_saved[1]} in *x*) set -x ;; esac
	return "${__enforce_saved[0]}"
}

# bash has one EXIT trap: ours alone, or the user's between two parts of ours.
# The program runs before the user's, which may exit, and again for what that prints.
__enforce_alone=('{ __enforce_pause; } 2>/dev/null; __enforce_run "$__enforce_saved"')
__enforce_before=("$__enforce_alone"'; { __enforce_resume && :; } 2>/dev/null; ')
__enforce_after=($'\n\n''{ set +x; } 2>/dev/null; __enforce_run "$__enforce_saved"')

# Listing traps to a closed descriptor fails only if there are any, which spares a subshell. bash 3 does not report that.
__enforce_join() {
	if [ "${BASH_VERSINFO[0]}" -lt 4 ] || ! builtin trap -p EXIT >&- 2>&-; then
		eval "set -- $(builtin trap -p EXIT)"
	fi
	case ${3-} in
	*__enforce_run*) ;;
	'' | -) builtin trap -- "$__enforce_alone" EXIT ;;
	*) builtin trap -- "$__enforce_before$3$__enforce_after" EXIT ;;
	esac
}

# __enforce_list prints the traps as they would be without ours.
__enforce_list() {
	local listing
	listing=$(builtin trap "$@") || return
	listing=$listing$'\n'
	listing=${listing/"trap -- '$__enforce_alone' EXIT"$'\n'/}
	listing=${listing/"$__enforce_before"/}
	listing=${listing/"$__enforce_after"/}
	[ "$listing" = $'\n' ] || builtin printf %s "$listing"
}

# __enforce_forward does what the builtin would, and then puts ours back.
__enforce_forward() {
	if [ "${1--p}" = -p ]; then
		__enforce_list "$@"
		return $?
	fi
	local code=0
	builtin trap "$@" || code=$?
	if [ "$BASH_SUBSHELL" = 0 ] && [ "${BASHPID-$$}" = $$ ]; then
		__enforce_join
	fi
	return "$code"
}

# A function in place of the builtin keeps a later `trap cleanup EXIT` from displacing ours.
# ERR, DEBUG and RETURN traps act differently inside a function, so it removes itself when one is named.
# The last two would fire within it, and are set only as it returns.
if ! shopt -oq posix && ! declare -F trap >/dev/null && builtin trap -p ERR DEBUG RETURN >&- 2>&-; then
	function trap {
		{ local __enforce_saved __enforce_word __enforce_later=; __enforce_pause; } 2>/dev/null
		for __enforce_word in "${@:2}"; do
			case $__enforce_word in
			[Ee][Rr][Rr]) unset -f trap ;;
			[Dd][Ee][Bb][Uu][Gg] | [Rr][Ee][Tt][Uu][Rr][Nn]) builtin printf -v __enforce_later '%q ' "$@" ;;
			esac
		done
		if [ -n "$__enforce_later" ]; then
			unset -f trap
			builtin trap "{ builtin trap - RETURN; builtin trap $__enforce_later; } 2>/dev/null" RETURN
		else
			__enforce_forward "$@" || __enforce_saved[0]=$?
		fi
		{ __enforce_resume; } 2>/dev/null
	}
	export -fn trap
fi
export -fn __enforce_run __enforce_pause __enforce_resume __enforce_join __enforce_list __enforce_forward
__enforce_join
