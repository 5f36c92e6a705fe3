/* Documents in files, and the files that they name. */
#pragma once

#include "debrief/game.h"
#include "debrief/json.h"

/* Reads JSON, or for a map a Moving AI file. A name in it that starts with ./ or ../ is a file beside it, whose
 * document takes that name's place. */
cJSON *files_read(const char *path, DocumentKind kind, Error *error);

/* Gives a document with no name that of its file. */
void files_name(cJSON *document, const char *path);

/* How a file at `from` would name the one at `path`. NULL if either folder is missing; else the caller frees it. */
char *files_reference(const char *from, const char *path, Error *error);
