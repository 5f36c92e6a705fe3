/* The debugger's own files. They are public: the page holds no data, and asks for a token when it needs one. */
#include "api/routes.h"
#include "base/assets.h"

#include <inttypes.h>
#include <xxhash.h>

static const char policy[] = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
                             "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static const char *content_type_of(const char *path) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"}};
    const char *extension = strrchr(path, '.');
    for (int i = 0; extension && i < COUNT_OF(types); i++)
        if (!strcmp(extension, types[i][0])) return types[i][1];
    return "text/plain; charset=utf-8";
}

static bool reply_asset(const Call *call, const Asset *asset) {
    Response *response = call->response;
    char tag[24];
    snprintf(tag, sizeof tag, "\"%016" PRIx64 "\"", (uint64_t)XXH3_64bits(asset->bytes, asset->size));
    response_header(response, "ETag", "%s", tag);
    response_header(response, "Cache-Control", "no-cache");
    response_header(response, "Content-Security-Policy", "%s", policy);
    const char *held = request_header(call->request, "If-None-Match");
    /* The transport sends a 304 with the length of its content, but without the content. */
    if (held && strstr(held, tag)) response->status = 304;
    response->content_type = content_type_of(asset->path);
    response->constant = asset->bytes;
    response->constant_size = asset->size;
    return true;
}

bool api_get_page(Call *call) {
    const Asset *page = asset_find("web/index.html");
    if (page) return reply_asset(call, page);
    call->response->content_type = "text/plain; charset=utf-8";
    text_add_string(&call->response->body, "This build has no debugger: it was made with WEB=no.\n"
                                           "The API is under /api/v1.\n");
    return true;
}

bool api_get_page_file(Call *call) {
    Text path = {0};
    text_format(&path, "web/%s", call->values[0]);
    const Asset *asset = asset_find(path.bytes);
    text_free(&path);
    return asset ? reply_asset(call, asset) : error_set(call->error, ERROR_NOT_FOUND, "the debugger has no such file");
}
