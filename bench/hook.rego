# The main rules of packs/coding, for bench/hook.py. It has fewer than the pack, and its input is a
# line already split into commands and files, since OPA cannot read a shell line.
package coding

import rego.v1

decision := "deny" if {
	count(blocked) > 0
} else := "ask" if {
	count(held) > 0
} else := "pass"

shell_tools := {"Bash", "Shell", "run"}

file_tools := {"Read", "Grep", "Glob", "LS", "Write", "Edit", "MultiEdit", "Delete", "apply_patch"}

files contains file if {
	some command in input.commands
	some file in command.files
}

like(text, patterns) if {
	some pattern in patterns
	glob.match(pattern, null, text)
}

is_secret(file) if like(file.name, [".env*", "*.env", "*.pem", "*.key", "*.p12", "*.tfstate"])

is_secret(file) if file.name in {
	".netrc", ".pgpass", ".pypirc", ".git-credentials", ".ssh", ".aws", ".gnupg", "id_rsa",
	"id_ed25519", "credentials.json", "secrets.json", "secrets.yaml",
}

is_secret(file) if like(file.path, ["*/.ssh/*", "*/.aws/*", "*/.gnupg/*", "*/.kube/*", "/etc/*shadow*"])

blocked contains "secrets" if {
	some file in files
	file.access != "list"
	is_secret(file)
	not file.name in {".env.example", ".env.sample", ".env.template"}
}

blocked contains "own-files" if {
	some file in files
	file.access in {"write", "delete"}
	like(file.path, ["*/warrant.yaml", "*.claude/settings*.json", "*.codex/*", "*.cursor/hooks.json"])
}

blocked contains "own-commands" if {
	some command in input.commands
	command.program == "warrant"
	not command.subcommand in {"status", "log", "explain", "verify", "--version"}
}

blocked contains "delete-outside-project" if {
	some file in files
	file.access == "delete"
	file.place in {"home", "elsewhere"}
}

blocked contains "system-commands" if {
	some command in input.commands
	command.program in {"sudo", "doas", "su", "pkexec", "shred", "wipefs", "fdisk", "shutdown", "reboot"}
}

blocked contains "download-to-shell" if {
	some command in input.commands
	command.program in {"sh", "bash", "dash", "ksh", "zsh", "fish", "eval", "source", "."}
	some source in command.upstream
	source in {"curl", "wget", "nc", "ncat"}
}

blocked contains "force-push" if {
	some command in input.commands
	command.program == "git"
	command.subcommand == "push"
	like(command.text, ["* -f*", "* --mirror*", "* --force*", "* +*"])
}

held contains "unknown-tool" if not input.tool in (shell_tools | file_tools)

held contains "outside-project" if {
	some file in files
	file.place in {"home", "elsewhere"}
	not like(file.path, ["/dev/null", "/dev/stdout", "/dev/stderr", "/usr/*"])
}

held contains "git" if {
	some command in input.commands
	command.program == "git"
	not command.subcommand in {
		"status", "diff", "log", "show", "blame", "grep", "describe", "rev-parse", "ls-files", "add",
		"mv", "commit", "merge", "rebase", "revert", "branch", "switch", "fetch", "pull", "push",
	}
}

held contains "publish" if {
	some command in input.commands
	command.program != "git"
	some argument in command.args
	argument in {"publish", "deploy", "upload", "uninstall"}
}

held contains "unfamiliar-program" if {
	some command in input.commands
	not command.program in {
		"cd", "pwd", "echo", "printf", "test", "sh", "bash", "env", "xargs", "git", "warrant", "ls",
		"cat", "head", "tail", "wc", "grep", "rg", "find", "sed", "awk", "cut", "sort", "diff", "jq",
		"mkdir", "touch", "cp", "mv", "rm", "tee", "tar", "make", "cmake", "ninja", "cc", "gcc",
		"clang", "rustc", "javac", "mvn", "gradle", "tsc", "python", "python3", "node", "pytest",
		"jest", "ruff", "mypy", "eslint", "prettier", "npm", "pnpm", "yarn", "pip", "cargo", "go",
	}
}
