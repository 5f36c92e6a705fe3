/* One request and its reply, from the headers to the last byte sent. Only http.c uses it. */
#pragma once

#include "http/http.h"

#include <stdatomic.h>

typedef struct Exchange Exchange;

/* Both `options` and `stopping` must outlive the exchange. */
Exchange *exchange_create(const HttpOptions *options, const atomic_bool *stopping, struct MHD_Connection *connection,
                          const char *method, const char *path);

/* These three return false when the connection must be dropped. */
bool exchange_begin(Exchange *exchange, bool path_holds_nul);
bool exchange_take(Exchange *exchange, const char *bytes, size_t size);
bool exchange_answer(Exchange *exchange);

/* Logs the exchange and frees it. */
void exchange_end(Exchange *exchange);
