#include "support/follow.h"

#include <ctype.h>
#include <libgen.h>

static const char *skip_space(const char *text) {
    while (isspace((unsigned char)*text)) text++;
    return text;
}

static bool output_fits(const char *expected, const char *seen) {
    while (*expected) {
        if (!strncmp(expected, "...", 3)) {
            for (expected = skip_space(expected + 3);; seen++)
                if (output_fits(expected, seen) || !*seen) return output_fits(expected, seen);
        }
        if (isspace((unsigned char)*expected)) {
            expected = skip_space(expected);
            if (*seen && !isspace((unsigned char)*seen) && strncmp(expected, "...", 3) != 0) return false;
            seen = skip_space(seen);
        } else if (*expected++ != *seen++) {
            return false;
        }
    }
    return !*skip_space(seen);
}

/* The text of the block whose opening line starts at `*at`, which is moved past its closing one. */
static char *take_block(const char **at, const Server *server) {
    const char *start = strchr(*at, '\n') + 1, *end = strstr(start - 1, "\n```");
    ck_assert_msg(end, "a block is not closed");
    *at = end + 4;
    char *block = test_format("%.*s", (int)(end + 1 - start), start);
    for (char *found = block; server && (found = strstr(found, "127.0.0.1:8080"));) {
        int before = (int)(found - block);
        block = test_format("%.*s127.0.0.1:%d%s", before, block, server->port, found + strlen("127.0.0.1:8080"));
        found = block + before + 1;
    }
    return block;
}

void follow_doc(const char *path, const Server *server) {
    const char *folder = dirname(test_format("%s", debrief_path()));
    expect_exit(shell("test -e build || ln -s '%s' build", folder), 0);
    int count = 0;
    for (const char *at = test_read(path, NULL); (at = strstr(at, "\n```sh\n")); count++) {
        at++;
        const char *script = take_block(&at, server);
        Outcome outcome = shell("PATH='%s':$PATH sh -e '%s' 2>&1", folder, scratch_write(".block.sh", script));
        ck_assert_msg(outcome.status == 0, "%s: status %d from\n%.1500s\nwith\n%.1500s", path, outcome.status, script,
                      outcome.out);
        if (strncmp(skip_space(at), "```text\n", 8) != 0) continue;
        at = skip_space(at);
        const char *expected = take_block(&at, server);
        ck_assert_msg(output_fits(skip_space(expected), skip_space(outcome.out)),
                      "%s: expected\n%.1500s\nfrom\n%.500s\nbut saw\n%.1500s", path, expected, script, outcome.out);
    }
    ck_assert_msg(count, "%s has no commands", path);
}
