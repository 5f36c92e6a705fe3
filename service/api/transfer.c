/* Matches as files, out and in. */
#include "api/routes.h"
#include "base/file.h"
#include "transfer/export.h"
#include "transfer/import.h"
#include "transfer/import_check.h"

bool api_get_export(Call *call) {
    Draft draft;
    if (!draft_open(&draft, store_path(call->service->store), call->error)) return false;
    call->response->file = draft.descriptor;
    if (!export_match(call->db, call->match, draft.path, call->error)) return false;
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
