#include "http/exchange.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Many clients read no reply until they have sent the whole body, so this much of a refused
     * one is read and thrown away. */
    DRAINED_BYTES = 256 << 20,
    STREAM_BLOCK_BYTES = 16 << 10,
    STATUS_CLIENT_LEFT = 499, /* for the log alone */
};

struct Exchange {
    const HttpOptions *options;
    const atomic_bool *stopping;
    const char *method; /* as the client sent it */
    Request request;
    Response response;
    Error refusal; /* once it has a code, the handler does not run */
    Draft draft;
    FILE *spool; /* of the draft */
    int64_t start_us;
    uint64_t received, drained, sent;
    size_t stream_offset; /* how much of response.body, a stream's latest piece, has gone out */
    bool stream_ended, answered;
};

static bool is_head(const Exchange *exchange) {
    return strcmp(exchange->method, "HEAD") == 0;
}

static enum MHD_Result add_parameter(void *state, enum MHD_ValueKind kind, const char *name, size_t name_size,
                                     const char *value, size_t value_size) {
    (void)kind;
    Exchange *exchange = state;
    if (!value) value = "";
    if (strlen(name) != name_size || strlen(value) != value_size)
        error_format(&exchange->refusal, ERROR_BAD_QUERY, "the query holds a NUL (%%00); remove it");
    if (*name || *value) VEC_PUSH(&exchange->request.query, (Parameter){name, value});
    return MHD_YES;
}

/* A target in absolute form names the host, in place of the header. */
static void split_target(Request *request, const char *target) {
    size_t scheme = !strncasecmp(target, "http://", 7) ? 7 : !strncasecmp(target, "https://", 8) ? 8 : 0;
    const char *host = scheme ? target + scheme : request_header(request, "Host");
    const char *path = scheme ? strchrnul(host, '/') : target;
    request->path = scheme && !*path ? "/" : path;
    request->host = host ? memory_copy_text(host) : NULL;
    if (scheme) request->host[path - host] = '\0';
}

Exchange *exchange_create(const HttpOptions *options, const atomic_bool *stopping, struct MHD_Connection *connection,
                          const char *method, const char *path) {
    Exchange *exchange = memory_alloc(1, sizeof *exchange);
    exchange->options = options;
    exchange->stopping = stopping;
    exchange->method = method;
    exchange->start_us = clock_now_us();
    exchange->response = RESPONSE_EMPTY;
    exchange->request =
        (Request){.method = is_head(exchange) ? "GET" : method,
                  .body_limit = HTTP_BODY_LIMIT,
                  .connection = connection,
                  .peer = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context};
    split_target(&exchange->request, path);
    text_reserve(&exchange->request.body, 0);
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, add_parameter, exchange);
    return exchange;
}

static bool open_spool(Exchange *exchange) {
    Text beside = {0};
    text_format(&beside, "%s/debrief-upload", exchange->options->spool_folder);
    bool opens = draft_open(&exchange->draft, beside.bytes, &exchange->refusal);
    text_free(&beside);
    if (exchange->refusal.code == ERROR_NOT_FOUND) exchange->refusal.code = ERROR_SYSTEM;
    if (!opens) return false;
    exchange->request.spool_path = exchange->draft.path;
    exchange->spool = memory_granted(fdopen(exchange->draft.descriptor, "wb"));
    return true;
}

static bool admit(Exchange *exchange, uint64_t declared_bytes) {
    const HttpOptions *options = exchange->options;
    Request *request = &exchange->request;
    Error *error = &exchange->refusal;
    if (*exchange->stopping) return error_set(error, ERROR_STOPPING, "the service is stopping; try again later");
    if (error->code) return false;
    if (options->screen && !options->screen(options->context, request, &exchange->response, error)) return false;
    error->code = ERROR_NONE;
    if (!peer_take_place(request->peer, request->party, error)) return false;
    if (declared_bytes > request->body_limit) return file_too_large(error, "body", request->body_limit);
    return !request->spool || open_spool(exchange);
}

bool exchange_begin(Exchange *exchange, bool path_holds_nul) {
    if (path_holds_nul) error_format(&exchange->refusal, ERROR_BAD_QUERY, "the path holds a NUL (%%00); remove it");
    const char *length = request_header(&exchange->request, "Content-Length");
    uint64_t declared_bytes = length ? strtoull(length, NULL, 10) : 0;
    if (admit(exchange, declared_bytes)) return true;
    if (error_specs[exchange->refusal.code].status == 503) response_header(&exchange->response, "Connection", "close");
    /* A reply at this point closes the connection, and takes the place of "100 Continue". */
    bool at_once = request_header(&exchange->request, "Expect") || declared_bytes > DRAINED_BYTES;
    return !at_once || exchange_answer(exchange);
}

static void drop_body(Request *request) {
    text_free(&request->body);
    peer_return_memory(request->peer);
}

bool exchange_take(Exchange *exchange, const char *bytes, size_t size) {
    Request *request = &exchange->request;
    if (exchange->refusal.code) return (exchange->drained += size) <= DRAINED_BYTES;
    exchange->received += size;
    if (exchange->received > request->body_limit) {
        file_too_large(&exchange->refusal, "body", request->body_limit);
    } else if (exchange->spool) {
        if (fwrite(bytes, 1, size, exchange->spool) != size)
            file_error(&exchange->refusal, "write the body to a temporary file");
    } else if (request->party != PARTY_STRANGER && peer_take_memory(request->peer, size, &exchange->refusal)) {
        text_add(&request->body, bytes, size);
    }
    if (exchange->refusal.code) drop_body(request);
    return true;
}

static ssize_t read_stream(void *state, uint64_t position, char *out, size_t room) {
    (void)position;
    Exchange *exchange = state;
    const Stream *stream = &exchange->response.stream;
    Text *piece = &exchange->response.body;
    while (exchange->stream_offset == piece->length) {
        if (exchange->stream_ended || *exchange->stopping) return MHD_CONTENT_READER_END_OF_STREAM;
        if (request_hung_up(&exchange->request)) return MHD_CONTENT_READER_END_OF_STREAM;
        text_truncate(piece, 0);
        exchange->stream_offset = 0;
        exchange->stream_ended = !stream->read(stream->state, piece);
    }
    size_t size = MIN_OF(room, piece->length - exchange->stream_offset);
    memcpy(out, piece->bytes + exchange->stream_offset, size);
    exchange->stream_offset += size;
    exchange->sent += size;
    return (ssize_t)size;
}

static struct MHD_Response *wrap_content(Exchange *exchange) {
    Response *response = &exchange->response;
    /* For HEAD, some versions of the library would still send the last chunk of a stream. */
    if (response->stream.read && !is_head(exchange))
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_stream, exchange, NULL);
    if (response->file >= 0) {
        struct stat file;
        if (fstat(response->file, &file) != 0) return NULL;
        exchange->sent = (uint64_t)file.st_size;
        struct MHD_Response *reply = MHD_create_response_from_fd64(exchange->sent, response->file);
        if (reply) response->file = -1;
        return reply;
    }
    const void *bytes = response->constant ? response->constant : response->body.bytes;
    exchange->sent = response->constant ? response->constant_size : response->body.length;
    return MHD_create_response_from_buffer(exchange->sent, (void *)bytes, MHD_RESPMEM_PERSISTENT);
}

static void flush_spool(Exchange *exchange) {
    if (exchange->spool && fflush(exchange->spool) != 0 && !exchange->refusal.code)
        file_error(&exchange->refusal, "write the body to a temporary file");
}

bool exchange_answer(Exchange *exchange) {
    Response *response = &exchange->response;
    flush_spool(exchange);
    if (!exchange->refusal.code) exchange->options->handle(exchange->options->context, &exchange->request, response);
    if (response->stream.read) peer_take_stream(exchange->request.peer, &exchange->refusal);
    if (exchange->refusal.code) http_problem(response, &exchange->refusal);
    drop_body(&exchange->request);
    exchange->answered = true;

    struct MHD_Response *reply = wrap_content(exchange);
    if (!reply) return false;
    if (response->status != 204) MHD_add_response_header(reply, "Content-Type", response->content_type);
    MHD_add_response_header(reply, "X-Content-Type-Options", "nosniff");
    for (int32_t i = 0; i < response->headers.count; i++)
        MHD_add_response_header(reply, response->headers.items[i].name, response->headers.items[i].value);
    enum MHD_Result queued = MHD_queue_response(exchange->request.connection, (unsigned)response->status, reply);
    MHD_destroy_response(reply);
    return queued == MHD_YES;
}

void exchange_end(Exchange *exchange) {
    const HttpOptions *options = exchange->options;
    Request *request = &exchange->request;
    int status = exchange->answered ? exchange->response.status : STATUS_CLIENT_LEFT;
    int64_t duration_us = clock_now_us() - exchange->start_us;
    if (!options->quiet)
        log_line("%.16s %.200s %d %" PRIu64 " B %.1f ms", exchange->method, request->path, status,
                 is_head(exchange) ? 0 : exchange->sent, (double)duration_us / 1000);
    if (options->ended) options->ended(options->context, request, status, duration_us);

    if (exchange->spool) fclose(exchange->spool);
    response_free(&exchange->response);
    if (request->release_data) request->release_data(request->data);
    free(request->query.items);
    free(request->host);
    drop_body(request);
    peer_return_stream(request->peer);
    free(exchange);
}
