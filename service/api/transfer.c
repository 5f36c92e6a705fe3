/* Matches as files, out and in. */
#include "api/routes.h"
#include "base/file.h"
#include "transfer/export.h"
#include "transfer/import.h"
#include "transfer/import_check.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The file has no name by the time that it is sent, so it goes when the reply ends. */
bool api_get_export(Call *call) {
    Text path = {0};
    text_format(&path, "%s-export-XXXXXX", store_path(call->service->store));
    int file = call->response->file = mkostemp(path.bytes, O_CLOEXEC);
    bool ok = file < 0 ? file_error(call->error, "make a temporary file beside the database")
                       : export_match(call->db, call->match, path.bytes, call->error);
    if (file >= 0) unlink(path.bytes);
    text_free(&path);
    if (!ok) return false;
    call->response->content_type = "application/vnd.sqlite3";
    response_header(call->response, "Content-Disposition", "attachment; filename=\"match-%lld.db\"",
                    (long long)call->match);
    return true;
}

bool api_post_import(Call *call) {
    Store *store = call->service->store;
    ImportFile file = {IMPORT_ALLOWANCE_US, pool_stopping(call->service->pool)};
    Imported imported = {0};
    bool ok = import_check(&file, call->request->spool_path, call->error) &&
              import_matches(store, &file, &imported, call->error) &&
              imported_write(store, &imported, call->writer, call->error);
    const char *client = request_header(call->request, "User-Agent");
    if (!ok && strstr(call->error->detail, "not a database") && client && strstr(client, "curl"))
        error_prefix(call->error, "with curl, send it by --data-binary: ");
    import_file_close(&file);
    imported_free(&imported);
    call->response->status = 201;
    return ok;
}
