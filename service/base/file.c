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

static int make_beside(const char *path, Text *name) {
    text_format(name, "%s.XXXXXX", path);
    return mkostemp(name->bytes, O_CLOEXEC);
}

/* NFS makes no file without a name, but can take one's name away. */
bool draft_open(Draft *draft, const char *path, Error *error) {
    Text name = {0};
    char *copy = memory_copy_text(path);
    draft->descriptor = open(dirname(copy), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (draft->descriptor < 0 && (draft->descriptor = make_beside(path, &name)) >= 0) unlink(name.bytes);
    bool ok = draft->descriptor >= 0 || file_error(error, "make a temporary file");
    snprintf(draft->path, sizeof draft->path, "/proc/self/fd/%d", draft->descriptor);
    text_free(&name);
    free(copy);
    return ok;
}

static bool finish(int descriptor) {
    mode_t mask = umask(0);
    umask(mask);
    return fchmod(descriptor, 0666 & ~mask) == 0 && fsync(descriptor) == 0;
}

static bool link_as(const Draft *draft, const char *path) {
    return linkat(AT_FDCWD, draft->path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A file that has lost its name cannot be given another, so it is copied. */
static bool copy_as(const Draft *draft, const char *path) {
    int copy = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (copy < 0) return false;
    ssize_t sent;
    for (off_t at = 0; (sent = sendfile(copy, draft->descriptor, &at, GIB)) > 0;) continue;
    bool ok = !sent && finish(copy);
    return close(copy) == 0 && ok;
}

bool draft_publish(const Draft *draft, const char *path, Error *error) {
    if (!finish(draft->descriptor)) return file_error(error, "write the file");
    if (link_as(draft, path)) return true;
    Text name = {0};
    int place = make_beside(path, &name);
    bool ok = (place >= 0 && close(place) == 0 && unlink(name.bytes) == 0 &&
               (link_as(draft, name.bytes) || copy_as(draft, name.bytes)) && rename(name.bytes, path) == 0) ||
              file_error(error, "put the file in place");
    if (!ok && place >= 0) unlink(name.bytes);
    text_free(&name);
    return ok;
}
