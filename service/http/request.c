#include "http/request.h"

#include <microhttpd.h>

const char *request_header(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_query(const Request *request, const char *name) {
    for (int32_t i = 0; i < request->query.count; i++)
        if (strcmp(request->query.items[i].name, name) == 0) return request->query.items[i].value;
    return NULL;
}
