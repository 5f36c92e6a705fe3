#include "cli/prose.h"

#include "base/text.h"

enum { LINE_BYTES = 100 };

void prose_print(const char *label, int indent, const char *text) {
    Text safe = {0};
    text_add_escaped(&safe, label);
    int column = printf("%-*s", indent, text_string(&safe));
    text_truncate(&safe, 0);
    text_add_escaped(&safe, text);
    for (const char *first = text_string(&safe), *word = first; *word;) {
        int length = (int)strcspn(word, " ");
        if (word != first && column + 1 + length > LINE_BYTES)
            column = printf("\n%*s", indent, "") - 1;
        else if (word != first)
            column += printf(" ");
        column += printf("%.*s", length, word);
        word += length + (word[length] == ' ');
    }
    putchar('\n');
    text_free(&safe);
}
