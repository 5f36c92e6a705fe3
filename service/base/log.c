#include "base/log.h"

#include "base/clock.h"
#include "base/text.h"

void log_line(const char *format, ...) {
    Text message = {0}, line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);

    text_format(&line, "%s ", clock_utc().text);
    text_add_escaped(&line, message.bytes);
    text_add_byte(&line, '\n');
    fwrite(line.bytes, 1, line.length, stderr);
    text_free(&message);
    text_free(&line);
}
