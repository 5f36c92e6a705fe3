#include "support/client.h"

#include "debrief/memory.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>

enum { PATIENCE_S = 120, LINE_BYTES = 8192 };

void client_close(Client *client) {
    if (client->connection) fclose(client->connection);
    client->connection = NULL;
}

static void release_client(void *thing) {
    Client *client = thing;
    client_close(client);
    text_free(&client->events);
    free(client);
}

Client *client_create(int port) {
    Client *client = memory_alloc(1, sizeof *client);
    client->port = port;
    client->route = "raw bytes";
    test_defer(release_client, client);
    return client;
}

static void open_connection(Client *client) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)client->port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct timeval patience = {.tv_sec = PATIENCE_S};
    int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (connect(descriptor, (struct sockaddr *)&address, sizeof address) != 0)
        ck_abort_msg("%s: cannot connect: %s", client->route, strerror(errno));
    client->connection = fdopen(descriptor, "r");
}

void client_write(Client *client, const void *bytes, size_t size) {
    if (!client->connection) open_connection(client);
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(fileno(client->connection), (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0) ck_abort_msg("%s: cannot send: %s", client->route, strerror(errno));
        done += (size_t)sent;
    }
}

void client_send(Client *client, Call request) {
    const char *headers = request.headers ? request.headers : "";
    const char *token = request.token ? request.token : client->token;
    size_t size = request.size || !request.body ? request.size : strlen(request.body);
    Text head = {0};
    text_format(&head, "%s HTTP/1.1\r\n%s", request.route, headers);
    if (!strstr(head.bytes, "\nHost:")) text_format(&head, "Host: 127.0.0.1:%d\r\n", client->port);
    if (!strstr(head.bytes, "\nContent-Length:") && !strstr(head.bytes, "\nTransfer-Encoding:"))
        text_format(&head, "Content-Length: %zu\r\n", size);
    if (token) text_format(&head, "Authorization: Bearer %s\r\n", token);
    text_add_string(&head, "\r\n");
    client->route = request.route;
    client_write(client, head.bytes, head.length);
    client_write(client, request.body, size);
    text_free(&head);
}

/* Gives `line`, which holds LINE_BYTES. */
static char *read_line(Client *client, char *line) {
    if (!fgets(line, LINE_BYTES, client->connection))
        ck_abort_msg("%s: the reply broke off: %s", client->route,
                     ferror(client->connection) ? strerror(errno) : "the server hung up");
    return line;
}

static void read_bytes(Client *client, Text *body, size_t size) {
    if (fread(text_reserve(body, size), 1, size, client->connection) != size)
        ck_abort_msg("%s: the body broke off", client->route);
    text_advance(body, size);
}

/* False for the last chunk. */
static bool read_chunk(Client *client, Text *body) {
    char line[LINE_BYTES];
    size_t size = strtoul(read_line(client, line), NULL, 16);
    read_bytes(client, body, size);
    read_line(client, line);
    return size;
}

const char *reply_header(const Reply *reply, const char *name) {
    const char *label = test_format("\n%s: ", name), *found = strcasestr(reply->headers, label);
    if (!found) return NULL;
    found += strlen(label);
    return test_format("%.*s", (int)strcspn(found, "\r"), found);
}

static bool header_has(const Reply *reply, const char *name, const char *part) {
    const char *value = reply_header(reply, name);
    return value && strcasestr(value, part);
}

Reply *client_receive(Client *client) {
    Reply *reply = test_keep(memory_alloc(1, sizeof *reply));
    Text head = {0}, body = {0};
    for (char line[LINE_BYTES]; strcmp(read_line(client, line), "\r\n") != 0;) text_add_string(&head, line);
    if (strncmp(text_string(&head), "HTTP/1.1 ", 9) != 0) ck_abort_msg("not a reply: %s", text_string(&head));
    *reply = (Reply){.route = client->route, .headers = test_keep(head.bytes), .body = ""};
    reply->status = (int)strtol(reply->headers + 9, NULL, 10);

    bool has_body = strncmp(reply->route, "HEAD ", 5) != 0;
    if (has_body && header_has(reply, "Content-Type", "text/event-stream")) return reply;
    const char *length = reply_header(reply, "Content-Length");
    if (has_body && length) read_bytes(client, &body, strtoul(length, NULL, 10));
    for (bool more = has_body && header_has(reply, "Transfer-Encoding", "chunked"); more;)
        more = read_chunk(client, &body);
    if (body.bytes) reply->body = test_keep(body.bytes);
    reply->size = body.length;
    if (reply->size && header_has(reply, "Content-Type", "json")) reply->json = json_of(reply->body);
    if (header_has(reply, "Connection", "close")) client_close(client);
    return reply;
}

Reply *client_call(Client *client, Call request) {
    client_send(client, request);
    return client_receive(client);
}

Call api_call(const char *route, const char *body, ...) {
    va_list arguments;
    va_start(arguments, body);
    char *rest = test_format_list(test_format("%s\n%s", route, body ? body : ""), arguments);
    va_end(arguments);
    const char *method = strsep(&rest, " "), *path = strsep(&rest, "\n");
    return (Call){.route = test_format("%s /api/v1%s", method, path), .body = json_quotes(rest)};
}

const char *client_line(Client *client, const char *prefix) {
    Text *events = &client->events;
    for (;;) {
        while (!strchr(text_string(events), '\n'))
            if (!read_chunk(client, events)) return NULL;
        size_t length = strcspn(events->bytes, "\n");
        const char *line = test_format("%.*s", (int)length, events->bytes);
        memmove(events->bytes, events->bytes + length + 1, events->length - length);
        events->length -= length + 1;
        if (strncmp(line, prefix, strlen(prefix)) == 0) return line + strlen(prefix);
    }
}

const cJSON *expect_at(const char *file, int line, const Reply *reply, int status, const char *code) {
    const char *found = cJSON_GetStringValue(json_find(reply->json, "code"));
    ck_assert_msg(reply->status == status && (!code || (found && strcmp(found, code) == 0)),
                  "%s:%d: %.200s should give %d %s, but gave %d %.4000s", file, line, reply->route, status,
                  code ? code : "", reply->status, reply->body);
    return reply->json;
}
