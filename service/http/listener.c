#include "http/listener.h"

#include "base/file.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

typedef union Address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

static bool parse_address(const char *text, Address *address) {
    const char *colon = strrchr(text, ':');
    char host[INET6_ADDRSTRLEN + 2], *end;
    if (!colon || colon == text || (size_t)(colon - text) >= sizeof host || !isdigit((uint8_t)colon[1])) return false;
    unsigned long port = strtoul(colon + 1, &end, 10);
    if (*end || port > UINT16_MAX) return false;

    int length = snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    if (host[0] == '[' && host[length - 1] == ']') {
        host[length - 1] = '\0';
        address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)port)};
        return inet_pton(AF_INET6, host + 1, &address->v6.sin6_addr) == 1;
    }
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    return inet_pton(AF_INET, strcmp(host, "localhost") == 0 ? "127.0.0.1" : host, &address->v4.sin_addr) == 1;
}

Reach listener_reach(const char *address) {
    Address parsed;
    if (!parse_address(address, &parsed)) return REACH_NO_ADDRESS;
    bool is_loopback = parsed.any.sa_family == AF_INET ? ntohl(parsed.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                                                       : IN6_IS_ADDR_LOOPBACK(&parsed.v6.sin6_addr);
    return is_loopback ? REACH_LOOPBACK : REACH_NETWORK;
}

/* Connections inherit this, and so find out in about a minute that a silent client is gone. */
static bool keep_alive(int descriptor) {
    return !setsockopt(descriptor, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int)) &&
           !setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, &(int){20}, sizeof(int)) &&
           !setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, &(int){5}, sizeof(int));
}

bool listener_open(Listener *listener, const char *address, Error *error) {
    Address bound;
    if (!parse_address(address, &bound))
        return error_set(error, ERROR_INVALID,
                         "\"%.100s\" is not an address to listen on; give HOST:PORT, such as 127.0.0.1:8080, "
                         "[::1]:8080 or localhost:8080",
                         address);

    int descriptor = socket(bound.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    socklen_t size = sizeof bound;
    char doing[100];
    snprintf(doing, sizeof doing, "listen on %s", address);
    if (descriptor < 0) return file_error(error, doing);
    if (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) || !keep_alive(descriptor) ||
        bind(descriptor, &bound.any, size) || listen(descriptor, SOMAXCONN) ||
        getsockname(descriptor, &bound.any, &size)) {
        file_error(error, doing);
        close(descriptor);
        return false;
    }

    bool is_v4 = bound.any.sa_family == AF_INET;
    listener->socket = descriptor;
    listener->port = ntohs(is_v4 ? bound.v4.sin_port : bound.v6.sin6_port);
    listener->is_loopback = listener_reach(address) == REACH_LOOPBACK;
    snprintf(listener->address, sizeof listener->address, "%.*s:%d", (int)(strrchr(address, ':') - address), address,
             listener->port);
    return true;
}
