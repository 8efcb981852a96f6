#ifndef WEIR_SUMMARY_H
#define WEIR_SUMMARY_H 1

/* One group's tallies as a string, which a "partial" operator writes and a
 * window merges into its own.  The first byte has these flags. */

#include "aggregate.h"

#define WEIR_SUMMARY_FIRST 1    /* Of a flush, which one batch must take. */
#define WEIR_SUMMARY_LAST 2

#define WEIR_MAX_SUMMARY 1000

/* Also checks that the row ends with a string, for the summary. */
bool weir_summary_verify(const struct weir_aggregate[], size_t n,
                         const struct weir_row_type *, struct weir_verifier *);

/* Moves as much out of the tallies as fits, and returns true if that was all
 * of them. */
bool weir_summary_write(struct weir_writer *, struct weir_tally[],
                        const struct weir_aggregate[], size_t n,
                        struct weir_arena *);

/* Stops at anything that no "partial" would write. */
void weir_summary_merge(struct weir_text, struct weir_tally[],
                        const struct weir_aggregate[], size_t n,
                        struct weir_arena *);

#endif /* summary.h */
