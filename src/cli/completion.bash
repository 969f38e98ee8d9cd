# Completion for warrant, which lists the candidates itself. Needs the bash-completion package.

_warrant() {
	local cur prev words cword answer
	_init_completion -n =: || return

	answer=$("${1/#\~/$HOME}" completion bash -- "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
	cur=${cur#--*=}
	case $answer in
	:files) _filedir ;;
	:folders) _filedir -d ;;
	?*) mapfile -t COMPREPLY < <(cut -f 1 <<<"$answer") ;;
	esac
}

complete -F _warrant warrant
