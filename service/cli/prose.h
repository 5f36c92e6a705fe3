/* Sentences for a terminal. */
#pragma once

/* Prints `label`, then the text from column `indent` on, wrapped between words. Both are escaped. */
void prose_print(const char *label, int indent, const char *text);
