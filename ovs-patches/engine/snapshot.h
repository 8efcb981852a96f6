#ifndef WEIR_SNAPSHOT_H
#define WEIR_SNAPSHOT_H 1

/* The text in which state is exported and imported: lines of words, where the
 * first word says what a line holds.  docs/protocol.md gives the lines. */

#include <stdio.h>

#include "stored.h"

#define WEIR_SNAPSHOT_VERSION 1

/* Each of these writes a space and a word, or several. */
void weir_write_integer(FILE *, int64_t);
void weir_write_value(FILE *, enum weir_type, const struct weir_value *);
void weir_write_values(FILE *, const struct weir_row_type *,
                       const struct weir_value[]);
void weir_write_event(FILE *, const struct weir_row_type *,
                      const struct weir_event *);

/* Reads in place: strings that it returns point into its copy of the text.
 * After a fault it returns zeros and nulls. */
struct weir_reader {
    char *copy;
    char *pos;
    size_t line;
    const char *fault;
};

/* Reads the first line, which is a word and a version. */
void weir_reader_open(struct weir_reader *, const char *text, const char *word,
                      int version);
bool weir_reader_close(struct weir_reader *, const char *what,
                       struct weir_error *);

/* Records a fault unless 'condition' holds.  Returns false after any fault. */
bool weir_read_check(struct weir_reader *, bool condition, const char *fault);

/* Moves to the next line if it starts with 'word'. */
bool weir_read_line(struct weir_reader *, const char *word);

int64_t weir_read_integer(struct weir_reader *, int64_t min, int64_t max);
int64_t weir_read_time(struct weir_reader *);
struct weir_value weir_read_value(struct weir_reader *, enum weir_type);
void weir_read_values(struct weir_reader *, const struct weir_row_type *,
                      struct weir_value[]);

/* Returns null, or 'room' filled in. */
const struct weir_original *weir_read_original(struct weir_reader *,
                                               struct weir_original *room);

#endif /* snapshot.h */
