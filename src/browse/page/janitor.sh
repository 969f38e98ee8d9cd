#!/bin/sh
# janitor.sh GROUP FOLDER: once standard input ends, ends the browser's process group and removes
# its folder. The input ends with warrant, so this runs even if warrant is killed.
trap '' HUP INT TERM
exec >/dev/null 2>&1
read -r _
kill -s KILL -- "-$1"

# A process that is dying may still add a file.
for _ in 1 2 3 4 5; do
	rm -rf -- "$2" && exit
	sleep 0.2
done
