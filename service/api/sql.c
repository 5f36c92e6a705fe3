/* Users' SQL, and the cookbook. */
#include "api/routes.h"
#include "sql/cookbook.h"

static bool is_wanted(void *context, Error *error) {
    const Call *call = context;
    if (*pool_stopping(call->service->pool))
        return error_set(error, ERROR_STOPPING, "the service is stopping, and has ended the query");
    return !request_hung_up(call->request) ||
           error_set(error, ERROR_HUNG_UP, "the client hung up, so the query was ended");
}

static bool check_shape(const cJSON *body, Error *error) {
    Reader reader = {body, error, false};
    json_object(&reader, body, "sql params");
    json_text(&reader, json_need(&reader, body, "sql"), SQL_MOST_TEXT_BYTES, NULL);
    const cJSON *params = json_get(body, "params");
    if (params && !cJSON_IsArray(params) && !cJSON_IsObject(params))
        json_fail(&reader, params, ERROR_INVALID, "params must be a list, or an object of named values");
    return !reader.failed;
}

bool api_post_sql(Call *call) {
    if (!check_shape(call->body, call->error)) return false;
    const cJSON *match = json_get(json_get(call->body, "params"), "match");
    if (cJSON_IsNumber(match)) pool_settle(call->service->pool, match->valueint);
    SandboxJob job = {store_path(call->service->store), &call->request->body, is_wanted, call};
    return sandbox_run(&call->service->sandbox, &job, &call->response->body, call->error);
}

bool api_list_queries(Call *call) {
    cookbook_write(call->writer);
    return true;
}
