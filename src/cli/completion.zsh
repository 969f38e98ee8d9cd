#compdef warrant
# Completion for warrant, which lists the candidates itself.

_warrant() {
	local -a answer
	answer=(${(f)"$(${~words[1]} completion zsh -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})

	compset -P 1 '--*='
	case $answer[1] in
	:files) _files ;;
	:folders) _files -/ ;;
	*)
		answer=("${(@)answer/$'\t'/:}")
		_describe warrant answer
		;;
	esac
}

# As a file on $fpath this runs at the first Tab. Otherwise it was sourced.
if [[ $funcstack[1] == _warrant ]]; then
	_warrant "$@"
else
	compdef _warrant warrant
fi
