#include "base/writer.h"
#include "http/http.h"
#include "support/client.h"
#include "support/process.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_LIMIT = 1000, BIG_BYTES = 20 << 20 };

#define AWAIT(condition) \
    while (!(condition)) usleep(1000)

static Http *http;
static atomic_int events_sent, streams_closed, waiting, requests_ended;

static bool is_path(const Request *request, const char *path) {
    return strcmp(request->path, path) == 0;
}

static bool screen(void *context, Request *request, Response *response, Error *error) {
    (void)context;
    request->data = memory_copy_text("screened");
    request->release_data = free;
    request->spool = is_path(request, "/spool");
    if (request->spool) request->body_limit = BIG_BYTES;
    if (is_path(request, "/small")) request->body_limit = SMALL_LIMIT;
    if (!is_path(request, "/refused")) return true;
    response_header(response, "Allow", "PUT");
    error_format(error, ERROR_WRONG_METHOD, "use \"PUT\"");
    error_nest(error, "/a/0");
    return false;
}

/* Two events, of which the second is longer than a block, and then silence. */
static bool read_events(void *state, Text *out) {
    (void)state;
    if (events_sent < 2) text_format(out, "data: %0*d\n\n", events_sent++ ? 50000 : 1, 7);
    usleep(1000);
    return true;
}

static void close_events(void *state) {
    (void)state;
    streams_closed++;
}

static void echo(const Request *request, Response *response) {
    Writer writer = {.text = &response->body};
    writer_object(&writer, NULL);
    writer_string(&writer, "method", request->method);
    writer_string(&writer, "body", request->body.bytes);
    writer_string(&writer, "header", request_header(request, "x-note"));
    writer_string(&writer, "q", request_query(request, "q"));
    writer_int(&writer, "parameters", request->query.count);
    writer_string(&writer, "data", request->data);
    writer_end(&writer);
}

static void handle(void *context, Request *request, Response *response) {
    (void)context;
    if (request->spool) {
        response->content_type = "application/octet-stream";
        response->file = open(request->spool_path, O_RDONLY | O_CLOEXEC);
    } else if (is_path(request, "/events")) {
        response->content_type = "text/event-stream";
        response->stream = (Stream){read_events, close_events, NULL};
    } else if (is_path(request, "/constant")) {
        response->constant = "[1] and no more";
        response->constant_size = 3;
    } else if (is_path(request, "/wait")) {
        waiting++;
        AWAIT(!waiting || request_hung_up(request));
    } else {
        echo(request, response);
    }
}

static void count_ended(void *context, const Request *request, int status, int64_t duration_us) {
    (void)context, (void)request, (void)status, (void)duration_us;
    requests_ended++;
}

static void stop(void *unused) {
    (void)unused;
    if (http) http_stop(http);
    http = NULL;
}

static Client *start(HttpOptions options) {
    Error error;
    options.listen = "localhost:0";
    options.max_streams = 2;
    options.screen = screen;
    options.handle = handle;
    options.ended = count_ended;
    options.spool_folder = scratch_path("spool");
    ck_assert_int_eq(mkdir(options.spool_folder, 0700), 0);
    http = http_start(&options, &error);
    ck_assert_msg(http, "%s", error.detail);
    test_defer(stop, NULL);
    return client_create(http_port(http));
}

static Client *start_quietly(void) {
    return start((HttpOptions){.quiet = true});
}

static char *filler(size_t size) {
    char *bytes = test_keep(memory_alloc(size + 1, 1));
    for (size_t i = 0; i < size; i++) bytes[i] = (char)('a' + i % 23);
    return bytes;
}

TEST(requests_arrive_whole_over_one_connection) {
    Client *client = start_quietly();
    Reply *reply = call(client, .route = "POST /?Q=no&q=a%20b&bare&", .headers = "X-Note: hi\r\n", .body = "text");
    assert_json(expect(reply, 200), "",
                "{'method': 'POST', 'body': 'text', 'header': 'hi', 'q': 'a b', 'parameters': 3, 'data': 'screened'}");
    ck_assert_str_eq(reply_header(reply, "X-Content-Type-Options"), "nosniff");
    ck_assert_ptr_null(reply_header(call(client, .route = "HEAD /"), "Connection"));
    assert_json(expect(call(client, .route = "GET /constant"), 200), "", "[1]");
    assert_json(expect(client_api(client, "PUT /?q=%d", "['%s']", 1, "`x`"), 200), "body", "'[\\'`x`\\']'");
    expect_problem(call(client, .route = "GET /?q=a%00b"), 400, "bad_query");
    ck_assert_int_eq(http_connections(http), 1);
}

TEST(a_refusal_is_a_problem_and_keeps_the_connection) {
    Client *client = start_quietly();
    Reply *reply = call(client, .route = "POST /refused", .body = filler(100000));
    assert_json(expect(reply, 405), "",
                "{'type': 'urn:debrief:problem:wrong_method', 'title': 'The route does not take this method',"
                " 'status': 405, 'code': 'wrong_method', 'detail': 'use \\'PUT\\'', 'pointer': '/a/0'}");
    ck_assert_str_eq(reply_header(reply, "Content-Type"), "application/problem+json");
    ck_assert_str_eq(reply_header(reply, "Allow"), "PUT");
    ck_assert_ptr_nonnull(client->connection);
}

TEST(a_body_past_its_limit_gets_413_however_it_is_sent) {
    Client *client = start_quietly();
    expect(call(client, .route = "POST /small", .body = filler(SMALL_LIMIT)), 200);
    expect_problem(call(client, .route = "POST /small", .body = filler(SMALL_LIMIT + 1)), 413, "too_large");
    assert_contains(text_at(expect(call(client, .route = "POST /", .body = filler(BIG_BYTES)), 413), "detail"),
                    "16 MiB");

    const char *chunk = test_format("258\r\n%s\r\n", filler(600)), *chunked = "Transfer-Encoding: chunked\r\n";
    expect(call(client, .route = "POST /small", .headers = chunked, .body = test_format("%s0\r\n\r\n", chunk)), 200);
    const char *three = test_format("%s%s%s0\r\n\r\n", chunk, chunk, chunk);
    expect(call(client, .route = "POST /small", .headers = chunked, .body = three), 413);

    expect(call(client, .route = "POST /small", .headers = "Expect: 100-continue\r\nContent-Length: 1001\r\n"), 413);
    expect(call(client, .route = "POST /", .headers = "Content-Length: 9000000000\r\n"), 413);
}

TEST(a_spooled_body_is_whole_and_has_no_name_and_goes_even_if_the_client_leaves) {
    Client *client = start_quietly();
    const char *bytes = filler(BIG_BYTES);
    Reply *reply = call(client, .route = "POST /spool", .body = bytes);
    ck_assert(reply->size == BIG_BYTES && memcmp(reply->body, bytes, BIG_BYTES) == 0);

    expect(call(client, .route = "POST /spool", .headers = "Expect: 100-continue\r\nContent-Length: 9\r\n"), 100);
    const char *count_open = test_format("ls -l /proc/%d/fd | grep -c /spool/", getpid());
    ck_assert_str_ne(shell("%s", count_open).out, "0\n");
    ck_assert_str_eq(shell("ls -A spool").out, "");
    client_close(client);
    stop(NULL);
    ck_assert_str_eq(shell("%s", count_open).out, "0\n");
}

TEST(a_stream_is_closed_when_its_client_leaves) {
    Client *client = start_quietly();
    expect(call(client, .route = "HEAD /events"), 200);
    expect(call(client, .route = "GET /events"), 200);
    ck_assert_str_eq(client_line(client, "data: "), "7");
    ck_assert_uint_eq(strlen(client_line(client, "data: ")), 50000);
    ck_assert_int_eq(streams_closed, 1);
    client_close(client);
    AWAIT(streams_closed == 2);
}

TEST(stopping_ends_a_stream_cleanly) {
    Client *client = start_quietly();
    expect(call(client, .route = "GET /events"), 200);
    stop(NULL);
    ck_assert_ptr_null(client_line(client, "never"));
    ck_assert_int_eq(streams_closed, 1);
}

TEST(a_blocked_handler_holds_up_nobody_and_sees_its_client_leave) {
    Client *client = start_quietly();
    client_send(client, (Call){.route = "GET /wait"});
    AWAIT(waiting);
    expect(call(client_create(client->port), .route = "GET /"), 200);
    AWAIT(requests_ended == 1);
    client_close(client);
    AWAIT(requests_ended == 2);
}

TEST(a_client_that_has_only_finished_sending_has_not_left) {
    Client *client = start_quietly();
    client_send(client, (Call){.route = "GET /wait"});
    shutdown(fileno(client->connection), SHUT_WR);
    AWAIT(waiting);
    usleep(50000);
    ck_assert_int_eq(requests_ended, 0);
    waiting = 0;
    ck_assert_int_eq(client_receive(client)->status, 200);

    client_close(client);
    client_send(client, (Call){.route = "GET /events"});
    shutdown(fileno(client->connection), SHUT_WR);
    expect(client_receive(client), 200);
    ck_assert_str_eq(client_line(client, "data: "), "7");
    ck_assert_uint_eq(strlen(client_line(client, "data: ")), 50000);
}

TEST(a_client_past_the_connection_limit_is_told_so) {
    Client *first = start((HttpOptions){.quiet = true, .max_connections = 1}), *second = client_create(first->port);
    expect(call(first, .route = "GET /"), 200);
    assert_contains(text_at(expect_problem(call(second, .route = "POST /", .body = "{}"), 503, "busy"), "detail"),
                    "limit of 1 ");
    client_close(first);
    AWAIT(http_connections(http) == 0);
    expect(call(second, .route = "GET /"), 200);
}

TEST(the_log_has_one_line_a_request_without_its_query) {
    int saved = dup(STDERR_FILENO), log = open(scratch_write("log", ""), O_WRONLY);
    dup2(log, STDERR_FILENO);
    Reply *reply = call(start((HttpOptions){0}), .route = "GET /a%0Ab?token=secret");
    stop(NULL);
    dup2(saved, STDERR_FILENO);
    const char *line = test_read(scratch_path("log"), NULL);
    assert_contains(line, test_format("Z GET /a\\nb 200 %zu B ", reply->size));
    ck_assert_str_eq(strchr(line, '\n'), "\n");
}

TEST(an_address_that_cannot_be_used_is_named) {
    Error error;
    const char *wrong[] = {"8080", ":8080", "localhost:", "localhost:65536", "localhost:-1", "::1:80", "[]:80", "a:80"};
    for (int32_t i = 0; i < COUNT_OF(wrong); i++) {
        ck_assert_ptr_null(http_start(&(HttpOptions){.listen = wrong[i]}, &error));
        assert_contains(error.detail, "give HOST:PORT");
    }
    int port = start_quietly()->port;
    ck_assert(http_listener(http)->is_loopback);
    ck_assert_str_eq(http_listener(http)->address, test_format("localhost:%d", port));
    ck_assert_ptr_null(http_start(&(HttpOptions){.listen = test_format("127.0.0.1:%d", port)}, &error));
    assert_contains(error.detail, "Address already in use");
}
