/* Follows a guide as a reader would.
 *
 * Each ```sh block is run with `sh -e` in the scratch folder, with `debrief` on the PATH, `build`
 * leading to its folder, and the server's address in place of 127.0.0.1:8080. A ```text block that
 * follows it, with only blank lines between, is its output: there `...` matches anything, and any
 * run of white space matches any other. Other blocks are not run. */
#pragma once

#include "support/server.h"

/* `path` is from the root of the tree. `server` may be NULL. */
void follow_doc(const char *path, const Server *server);
