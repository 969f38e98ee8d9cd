# Completion for warrant, which lists the candidates itself.

function __warrant_answer
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    $program completion fish -- $words[2..] "$typed" 2>/dev/null
end

function __warrant_candidates
    # After --name= a candidate has to repeat the option.
    set -l parts (commandline --current-token --cut-at-cursor | string match --regex -- '^(--[^=]*=|)(.*)')
    set -l answer (__warrant_answer)
    switch "$answer[1]"
        case :files
            set answer
        case :folders
            set answer (__fish_complete_directories "$parts[3]")
    end
    string join \n -- "$parts[2]"$answer
end

complete -c warrant --no-files -a '(__warrant_candidates)'
complete -c warrant -n 'contains -- :files (__warrant_answer)' --force-files
