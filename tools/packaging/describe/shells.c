/* Completion for bash, zsh and fish. */
#include "describe.h"

/* For use between single quotes. Each of `special` gets a backslash. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) putchar('\\');
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text);
    }
}

static void bash_offer(const Offer *offer) {
    printf(") words='%s' files=%s ;;\n", text_string(&offer->words), offer->files ? "yes" : "");
}

static void bash_cases(const Sheet *sheet) {
    const char *name = sheet->subcommand->name;
    for (int32_t i = 0; i < sheet->flags.count; i++) {
        const Option *option = sheet->flags.items[i].option;
        if (!option->value) continue;
        printf("    '%s %s '*", name, option->name);
        if (option->alias) printf(" | '%s %s '*", name, option->alias);
        bash_offer(&sheet->flags.items[i].values);
    }
    printf("    '%s '*' -'*) words='", name);
    for (int32_t i = 0; i < sheet->flags.count; i++) printf("%s%s", i ? " " : "", sheet->flags.items[i].option->name);
    printf("' ;;\n    '%s '*", name);
    bash_offer(&sheet->arguments);
}

/* Bash splits --flag=value into three words. */
void describe_bash(const Sheet *sheets) {
    puts("_debrief() {\n"
         "    local word=$2 before=$3 subcommand=${COMP_WORDS[1]} words='' files=''\n"
         "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    ((COMP_CWORD > 1)) || subcommand=\n"
         "    case \"$subcommand $before $word\" in");
    printf("    ' '*) words='--help --version");
    for (const Sheet *sheet = sheets; sheet->subcommand; sheet++) printf(" %s", sheet->subcommand->name);
    puts("' ;;");
    for (const Sheet *sheet = sheets; sheet->subcommand; sheet++) bash_cases(sheet);
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" ${files:+-f} -- \"$word\")\n"
         "}\n"
         "complete -o filenames -F _debrief debrief");
}

static void zsh_offer(const char *title, const Offer *offer) {
    putchar(':');
    print_quoted(title, ":");
    if (offer->words.length && offer->files)
        printf(":_alternative \"names\\:name\\:(%s)\" files\\:file\\:_files", offer->words.bytes);
    else if (offer->words.length)
        printf(":(%s)", offer->words.bytes);
    else
        printf(":%s", offer->files ? "_files" : " ");
}

static void zsh_flag(const FlagSheet *flag, const char *name) {
    const Option *option = flag->option;
    printf(" \\\n        '%s%s%s[", option->repeats ? "*" : "", name, option->value && name[1] == '-' ? "=" : "");
    print_quoted(option->help, "[]\\");
    putchar(']');
    if (option->value) zsh_offer(option->value, &flag->values);
    putchar('\'');
}

static void zsh_case(const Sheet *sheet) {
    printf("%s)\n    _arguments", sheet->subcommand->name);
    for (int32_t i = 0; i < sheet->flags.count; i++) {
        const FlagSheet *flag = &sheet->flags.items[i];
        zsh_flag(flag, flag->option->name);
        if (flag->option->alias) zsh_flag(flag, flag->option->alias);
    }
    if (sheet->subcommand->max_positionals) {
        printf(" \\\n        '*");
        zsh_offer(sheet->subcommand->usage, &sheet->arguments);
        putchar('\'');
    }
    puts(" ;;");
}

void describe_zsh(const Sheet *sheets) {
    puts("#compdef debrief\n\nlocal -a subcommands=(");
    for (const Sheet *sheet = sheets; sheet->subcommand; sheet++) {
        printf("    '%s:", sheet->subcommand->name);
        print_quoted(sheet->subcommand->summary, "");
        puts("'");
    }
    puts(")\n"
         "if ((CURRENT == 2)); then\n"
         "    _describe subcommand subcommands\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in");
    for (const Sheet *sheet = sheets; sheet->subcommand; sheet++) zsh_case(sheet);
    puts("esac");
}

static void fish_line(const Sheet *sheet, const Offer *offer) {
    printf("complete -c debrief -n '__debrief_in %s' -%c", sheet->subcommand->name, offer->files ? 'F' : 'f');
    if (offer->words.length) printf(" -a '%s'", offer->words.bytes);
}

static void fish_end(const char *description) {
    printf(" -d '");
    print_quoted(description, "\\");
    puts("'");
}

void describe_fish(const Sheet *sheets) {
    puts("function __debrief_in\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = \"$argv[1]\"\n"
         "end\n");
    for (const Sheet *sheet = sheets; sheet->subcommand; sheet++) {
        printf("complete -c debrief -n __debrief_in -f -a %s", sheet->subcommand->name);
        fish_end(sheet->subcommand->summary);
        fish_line(sheet, &sheet->arguments);
        putchar('\n');
        for (int32_t i = 0; i < sheet->flags.count; i++) {
            const Option *option = sheet->flags.items[i].option;
            fish_line(sheet, &sheet->flags.items[i].values);
            printf(" -l %s%s", option->name + strlen("--"), option->value ? " -r" : "");
            if (option->alias) printf(" -s %s", option->alias + strlen("-"));
            fish_end(option->help);
        }
    }
}
