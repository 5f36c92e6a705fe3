#include "ask/vocabulary.h"

#include "debrief/game.h"

static void write_term(void *writer, const Term *term) {
    writer_object(writer, NULL);
    writer_string(writer, "group", term->group);
    writer_string(writer, "name", term->name);
    if (term->signature[0]) writer_string(writer, "signature", term->signature);
    writer_string(writer, "meaning", term->meaning);
    writer_end(writer);
}

void vocabulary_write(Writer *writer) {
    writer_object(writer, NULL);
    writer_array(writer, "terms");
    game_each_term(write_term, writer);
    writer_end(writer);
    writer_end(writer);
}
