#include "inspect/shell_usage.h"

#include "inspect/shell_parts.h"

#define OUTPUT_OPTIONS                                                                             \
	"-o --output --out --outdir --out-dir --outDir --outfile --outFile --output-file "         \
	"--output-dir --target-dir --prefix --junitxml --junit-xml --log-file -coverprofile"
#define EMPTYING_OPTIONS                                                                           \
	"--basetemp --coverageDirectory --coverage-directory --cacheDirectory "                    \
	"--cache-directory --coverage.reportsDirectory --output-path --workdir --envdir"
#define GIT_RUNNERS "--exec --upload-pack --receive-pack --ext-diff --template --config --strategy"

const struct wr_shell_usage wr_common_usage = {
	.empties = EMPTYING_OPTIONS, .writes = OUTPUT_OPTIONS, .whole_words = true};

static const struct wr_shell_usage usages[] = {
	/* Looking */
	{"ls stat realpath readlink df", WR_OPERANDS_LISTED, .texts = "--format --printf"},
	{"du wc", WR_OPERANDS_LISTED, .reads = "--files0-from"},
	{"tree", WR_OPERANDS_LISTED, .texts = "-L -I -P", .writes = "-o"},
	{"which type command whereis uname id pgrep kill pkill", WR_OPERANDS_TEXT},
	{"ps", WR_OPERANDS_TEXT, .texts = "-C -p -o -O -u -U -g -G --sort --format --user"},
	{"cat nl tac rev od hexdump strings cmp comm paste column"},
	{"head tail", .texts = "-n -c"},
	{"cut", .texts = "-d -f -c -b --delimiter"},
	{"diff", .texts = "-x -I --exclude"},
	{"sort", .texts = "-t -k", .writes = "-o --output",
	 .refused = "--compress-program --files0-from"},
	{"uniq", WR_OPERANDS_FILTERED, .texts = "-f -s -w"},
	{"xxd", WR_OPERANDS_FILTERED, .texts = "-l -s -c -g", .whole_words = true},
	{"grep egrep fgrep", WR_OPERANDS_SCRIPT, .texts = "-m -A -B -C --exclude --exclude-dir",
	 .scripts = "-e --regexp", .reads = "-f --file --exclude-from", .filters = "--include"},
	{"rg", WR_OPERANDS_SCRIPT, .texts = "-m -A -B -C -t -T -r -M --type --type-not --replace",
	 .scripts = "-e --regexp", .reads = "-f --file", .filters = "-g --glob --iglob",
	 .refused = "--pre --hostname-bin --type-add"},
	{"fd fdfind", WR_OPERANDS_LISTED, .texts = "-e -t -d -E",
	 .refused = "-x -X --exec --exec-batch"},
	{"jq", WR_OPERANDS_SCRIPT, .texts = "--indent", .reads = "-f --from-file"},
	{"sed", WR_OPERANDS_SCRIPT, .texts = "-l --line-length", .scripts = "-e --expression",
	 .suffixed = "-i", .refused = "-f --file"},
	{"awk gawk mawk", WR_OPERANDS_SCRIPT, .texts = "-F -v --field-separator --assign",
	 .scripts = "-e --source",
	 .refused = "-f -i -l -E -W -D -d -o -p --file --include --load --exec --debug --profile "
		    "--dump-variables --pretty-print"},

	/* Changing files */
	{"tee touch truncate gzip gunzip xz bzip2", WR_OPERANDS_WRITTEN},
	{"mkdir", WR_OPERANDS_WRITTEN, .texts = "-m", .builds = true},
	{"chmod chown chgrp", WR_OPERANDS_WRITTEN, .builds = true},
	{"rm rmdir unlink shred git:rm", WR_OPERANDS_DELETED},
	{"cp install rsync scp", WR_OPERANDS_COPIED,
	 .refused = "-t -s -l -S --target-directory --symbolic-link --link --suffix --parents"},
	{"mv git:mv", WR_OPERANDS_MOVED, .refused = "-t -S --target-directory --suffix"},
	{"ln", WR_OPERANDS_LINKED, .refused = "-t -S --target-directory --suffix"},
	{"tar", .texts = "--exclude", .reads = "-f --file", .enters = "-C --directory",
	 .refused =
		 "-x -I -F -T -g --extract --get --to-command --use-compress-program --files-from "
		 "--checkpoint-action --info-script --new-volume-script --rsh-command "
		 "--remove-files --index-file --listed-incremental --volno-file"},
	{"curl", .texts = "-H -X -w -m -A --header --request --max-time",
	 .reads = "-T -d -F --upload-file",
	 .writes = "-o -c -D --output --output-dir --cookie-jar --dump-header",
	 .refused = "-K -O --config --remote-name --remote-name-all"},
	{"wget", .reads = "-i", .writes = "-O -o -P --output-document --directory-prefix"},

	/* Building */
	{"cc c++ gcc g++ clang clang++ rustc", .texts = "-D", .writes = "-o -MF --out-dir",
	 .refused = "-wrapper -fplugin -specs -B", .whole_words = true, .builds = true},
	{"go", .texts = "-run -bench -tags", .writes = OUTPUT_OPTIONS, .enters = "-C",
	 .refused = "-exec -toolexec -vettool --exec --toolexec --vettool", .whole_words = true,
	 .builds = true},
	{"cargo", .writes = "--target-dir --out-dir", .refused = "--config", .whole_words = true},
	{"make gmake", .reads = "-f --file --makefile", .enters = "-C --directory",
	 .refused = "-E --eval"},
	{"rake", .refused = "-e -E -p --execute --execute-print --execute-continue"},
	{"ctest", .refused = "-S --script --build-and-test", .whole_words = true},
	{"ninja", .enters = "-C"},
	{"cmake", .writes = "-B --prefix", .refused = "-E -P --install", .whole_words = true},
	{"pytest", .texts = "-k -m", .empties = "--basetemp",
	 .writes = "--junitxml --junit-xml --log-file", .refused = "-o --override-ini",
	 .whole_words = true},
	{"venv virtualenv", WR_OPERANDS_WRITTEN, .texts = "-p --python --prompt", .builds = true},
	{"vite", .empties = "--outDir --out-dir", .whole_words = true},
	{"playwright", .empties = "--output", .writes = OUTPUT_OPTIONS, .whole_words = true},
	{"npm pnpm yarn", .texts = "--filter --workspace",
	 .empties = "--outDir --out-dir " EMPTYING_OPTIONS, .enters = "--prefix --cwd --dir -C",
	 .refused = "--script-shell --node-options", .whole_words = true},
	{"gh", .texts = "-t -b -q --title --body --jq --json", .reads = "-F --body-file"},

	/* git's own options come first, and then those of its subcommand. */
	{"git", .writes = "--output", .refused = GIT_RUNNERS},
	{"git:commit git:tag git:merge git:stash git:notes", .texts = "-m --message",
	 .reads = "-F --file", .writes = "--output", .refused = GIT_RUNNERS},
	{"git:log git:show git:shortlog", .texts = "-S -G --grep --author", .writes = "--output",
	 .refused = GIT_RUNNERS},
	{"git:grep", WR_OPERANDS_SCRIPT, .texts = "-A -B -C", .scripts = "-e", .reads = "-f",
	 .refused = "-O --open-files-in-pager"},
	{"git:rebase", .refused = "-x " GIT_RUNNERS},
	{"git:clone", .refused = "-u -c " GIT_RUNNERS},
	{"git:checkout git:restore", WR_OPERANDS_WRITTEN, .texts = "-b -B",
	 .refused = "--pathspec-from-file", .builds = true},
	{"git:check-ignore git:ls-files git:status", WR_OPERANDS_LISTED},
};

const struct wr_shell_usage *wr_usage_find(const char *program)
{
	for (size_t i = 0; i < WR_COUNT(usages); i++) {
		if (wr_shell_listed(usages[i].programs, program))
			return &usages[i];
	}
	return NULL;
}
