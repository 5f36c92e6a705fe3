# Usage: zsh -f offers.zsh FOLDER WORDS
#
# Types `debrief WORDS` and a tab into a zsh that has the completions in FOLDER, and prints the line that results.
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -uD; debrief() { print -r \"line\"\"=\$*=end\"; }"
zpty -w shell "debrief $2"$'\t'
zpty -r shell seen '*line=*=end*'
zpty -d shell
print -r -- "${${seen##*line=}%%=end*}"
