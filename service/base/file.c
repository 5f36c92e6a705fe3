#include "base/file.h"

#include "debrief/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 16, MIB = 1 << 20, GIB = 1 << 30 };

bool file_error(Error *error, const char *doing) {
    ErrorCode code = ERROR_SYSTEM;
    if (errno == ENOENT) code = ERROR_NOT_FOUND;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) code = ERROR_DISK_FULL;
    char cause[128];
    return error_set(error, code, "cannot %s: %s", doing, strerror_r(errno, cause, sizeof cause));
}

bool file_too_large(Error *error, const char *what, uint64_t most_bytes) {
    uint64_t unit = !most_bytes || most_bytes % MIB ? 1 : most_bytes % GIB ? MIB : GIB;
    const char *name = unit == GIB ? "GiB" : unit == MIB ? "MiB" : "bytes";
    return error_set(error, ERROR_TOO_LARGE, "the %s is larger than the limit of %" PRIu64 " %s", what,
                     most_bytes / unit, name);
}

static bool read_stream(FILE *stream, size_t most_bytes, Text *text, Error *error) {
    while (!feof(stream)) {
        text_advance(text, fread(text_reserve(text, PIECE_BYTES), 1, PIECE_BYTES, stream));
        if (ferror(stream)) return file_error(error, "read the file");
        if (text->length > most_bytes) return file_too_large(error, "file", most_bytes);
    }
    return true;
}

bool file_read(const char *path, size_t most_bytes, Text *text, Error *error) {
    bool is_input = strcmp(path, "-") == 0;
    FILE *stream = is_input ? stdin : fopen(path, "rbe");
    if (!stream) return file_error(error, "open the file");
    text_reserve(text, 0);
    bool whole = read_stream(stream, most_bytes, text, error);
    if (!is_input) fclose(stream);
    if (!whole) text_free(text);
    return whole;
}

bool file_stat_beside(const char *path, const char *ending, struct stat *status) {
    Text name = {0};
    text_format(&name, "%s%s", path, ending);
    bool exists = stat(name.bytes, status) == 0;
    text_free(&name);
    return exists;
}
