/* /rules, /maps and /bots, and their schemas. */
#include "api/routes.h"
#include "store/library.h"

#include <stdlib.h>
#include <unistr.h>

static DocumentKind kind_of(const Call *call) {
    const char *folder = call->route->path + strlen("/api/v1/");
    DocumentKind kind = 0;
    while (strncmp(folder, document_folders[kind], strlen(document_folders[kind])) != 0) kind++;
    return kind;
}

/* The cursor counts documents. */
typedef struct DocumentPage {
    Writer *writer;
    int64_t after, seen, next;
} DocumentPage;

static void write_entry(void *context, const char *name, const char *text, bool shipped) {
    DocumentPage *page = context;
    Writer *writer = page->writer;
    if (!page->next && writer->text->length >= PAGE_BYTES) page->next = page->seen;
    if (page->next || page->seen++ < page->after) return;
    cJSON *document = cJSON_Parse(text);
    writer_object(writer, NULL);
    writer_string(writer, "name", name);
    writer_bool(writer, "shipped", shipped);
    const char *const keys[] = {"about", "extends", "rules"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (json_get(document, keys[i]))
            writer_string(writer, keys[i], cJSON_GetStringValue(json_get(document, keys[i])));
    writer_end(writer);
    cJSON_Delete(document);
}

bool api_list_documents(Call *call) {
    DocumentPage page = {call->writer};
    if (!call_number(call, "after", 0, INT64_MAX, 0, &page.after)) return false;
    writer_object(call->writer, NULL);
    writer_array(call->writer, document_folders[kind_of(call)]);
    library_each(call->db, kind_of(call), write_entry, &page);
    writer_end(call->writer);
    writer_int_or_null(call->writer, "next", page.next);
    writer_end(call->writer);
    return true;
}

static bool reply_document(const Call *call, const cJSON *document) {
    char *text = cJSON_PrintUnformatted(document);
    writer_raw(call->writer, NULL, text);
    free(text);
    return true;
}

bool api_get_document(Call *call) {
    bool resolved;
    if (!call_flag(call, "resolved", &resolved)) return false;
    char *text = library_text(call->db, kind_of(call), call->values[0], call->error);
    if (!text && call->error->code == ERROR_UNKNOWN_NAME) call->error->code = ERROR_NOT_FOUND;
    if (text && resolved) call->body = library_resolve_name(call->db, kind_of(call), call->values[0], call->error);
    if (text && !resolved) call->body = json_parse(text, strlen(text), call->error);
    free(text);
    return call->body && reply_document(call, call->body);
}

bool api_put_document(Call *call) {
    const char *name = call->values[0];
    bool is_new;
    if (u8_check((const uint8_t *)name, strlen(name)))
        return error_set(call->error, ERROR_INVALID, "the name is not UTF-8");
    if (!(call->body =
              library_parse(kind_of(call), call->request->body.bytes, call->request->body.length, call->error)) ||
        !library_put(call->service->store, kind_of(call), name, call->body, &is_new, &call->warnings, call->error))
        return false;
    call->response->status = is_new ? 201 : 200;
    return reply_document(call, call->body);
}

bool api_delete_document(Call *call) {
    return api_get_document(call) && library_delete(call->service->store, kind_of(call), call->values[0], call->error);
}

bool api_get_schema(Call *call) {
    const Asset *schema = library_schema(call->values[0], call->error);
    if (!schema) return false;
    call->response->constant = schema->bytes;
    call->response->constant_size = schema->size;
    return true;
}
