#include "http/response.h"

#include "base/writer.h"

#include <stdlib.h>
#include <unistd.h>

void response_header(Response *response, const char *name, const char *format, ...) {
    Text value = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&value, format, arguments);
    va_end(arguments);
    VEC_PUSH(&response->headers, (Header){name, value.bytes});
}

static void drop_content(Response *response) {
    if (response->stream.close) response->stream.close(response->stream.state);
    if (response->file >= 0) close(response->file);
    text_free(&response->body);
    response->stream = (Stream){0};
    response->file = -1;
    response->constant = NULL;
}

void http_problem(Response *response, const Error *error) {
    const ErrorSpec *spec = &error_specs[error->code];
    drop_content(response);
    response->status = spec->status;
    response->content_type = "application/problem+json";
    if (spec->status == 401) response_header(response, "WWW-Authenticate", "Bearer");
    if (spec->status == 503) response_header(response, "Retry-After", "1");

    char type[64];
    snprintf(type, sizeof type, "urn:debrief:problem:%s", spec->code);
    Writer writer = {.text = &response->body};
    writer_object(&writer, NULL);
    writer_string(&writer, "type", type);
    writer_string(&writer, "title", spec->title);
    writer_int(&writer, "status", spec->status);
    writer_string(&writer, "code", spec->code);
    writer_string(&writer, "detail", error->detail);
    if (error->has_pointer) writer_string(&writer, "pointer", error->pointer);
    writer_end(&writer);
    text_add_byte(&response->body, '\n');
}

void response_free(Response *response) {
    drop_content(response);
    for (int32_t i = 0; i < response->headers.count; i++) free(response->headers.items[i].value);
    free(response->headers.items);
}
