#include "base/warnings.h"

void warnings_write(const Warnings *warnings, Writer *writer) {
    if (!warnings->count) return;
    writer_array(writer, "warnings");
    for (const Warning *warning = warnings->items; warning < warnings->items + warnings->count; warning++) {
        writer_object(writer, NULL);
        writer_string(writer, "code", warning->code);
        writer_string(writer, "detail", warning->about.detail);
        writer_string(writer, "pointer", warning->about.has_pointer ? warning->about.pointer : NULL);
        writer_end(writer);
    }
    writer_end(writer);
}

void warnings_attach(const Warnings *warnings, Text *reply) {
    if (!warnings->count || reply->length < 2 || reply->bytes[reply->length - 1] != '}') return;
    text_truncate(reply, reply->length - 1);
    warnings_write(warnings, &(Writer){.text = reply, .needs_comma = reply->length > 1});
    text_add_byte(reply, '}');
}
