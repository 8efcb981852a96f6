#ifndef WEIR_TESTS_STATE_RIG_H
#define WEIR_TESTS_STATE_RIG_H 1

/* Graphs around one operator with state, which has the id STATE.  It takes
 * CSV records of a string key and a long, and its rows leave as CSV. */

#include "rig.h"

#define STATE 4

#define ONE_INPUT "(input 2) (takes (row string long)) "
#define TWO_INPUTS "(input 5 6) (takes (row string long) (row string long)) "

/* Inputs 5 and 6 have the values from 0 up, and below 0. */
static inline void
rig_keep(const char *definition, const char *columns)
{
    rig_reset();
    RIG_CHANGE("add 1 (source (format csv) (table 0))\n"
               "add 2 (decode (input 1) (format csv) (size 2) "
               "(fields (string (at 0)) (long (at 1))))\n"
               "add 3 (encode (input 4) (format csv) (columns %s) "
               RIG_ROUTE ")\n"
               "add 4 %s\n"
               "add 5 (select (input 2) (where (>= (field 1 long) (long 0))))"
               "\n"
               "add 6 (select (input 2) (where (< (field 1 long) (long 0))))",
               columns, definition);
    rig_wait_until(rig.now);
}

#define COLUMN(INDEX, TYPE) "(key \"\" (field " #INDEX " " #TYPE "))"
#define KEY_AND(INDEX, TYPE) COLUMN(0, string) COLUMN(INDEX, TYPE)

#define SUM_BY_KEY(CLAUSES) \
    "(window " ONE_INPUT "(group 0) (aggregates (sum 1)) (row-per-group) " \
    CLAUSES ")"

#define TALLIES(CLAUSES)                                                    \
    "(window " ONE_INPUT "(keep time_batch 1000) (group 0) (aggregates "    \
    "(sum 1) (distinct 1) (approx-distinct 1) (first 0)) (row-per-group) "  \
    CLAUSES ")"

#define LATEST_EVENTS(CLAUSES)                                              \
    "(window " ONE_INPUT "(keep length 2 (by 0)) (aggregates (max 1)) "     \
    "(lookbacks (prev 1 1) (prior 2 1)) (output last 500) " CLAUSES ")"

/* A key from 0 up, and then none below 0 for a second. */
#define UNANSWERED(CLAUSES)                                                 \
    "(pattern " TWO_INPUTS "(columns (of 0 0) (of 0 1)) "                   \
    "(match (then (every (filter 0)) "                                      \
    "(and (interval 1000) (not (filter 1 (key 0) (equals 0)))))) " CLAUSES ")"

#define ENRICH(CLAUSES)                                                     \
    "(join " TWO_INPUTS "(left (key 0)) "                                   \
    "(right (keep length 1 (by 0)) (key 0) (quiet)) " CLAUSES ")"

#endif /* state-rig.h */
