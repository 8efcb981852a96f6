#ifndef EVENT_COMMAND_H
#define EVENT_COMMAND_H 1

/* The commands that NXT_EVENT_REQUEST carries.  docs/protocol.md lists them
 * and their replies. */

#include "weir/weir.h"

struct ds;
struct ofproto_dpif;

/* A request is a command's name, numbers on the same line, and a body. */
struct event_request {
    struct ofproto_dpif *ofproto;
    uint64_t *numbers;
    size_t n_numbers;
    const char *body;

    struct ds *reply;           /* Counts only if the command is done. */
    struct weir_error error;
};

struct event_command {
    const char *name;
    size_t min_numbers;
    enum weir_outcome (*run)(struct event_request *);
};

/* Gives a function of the engine's a file to write the reply to. */
enum weir_outcome event_command_capture(
    struct event_request *,
    enum weir_outcome (*put)(struct event_request *, FILE *));

/* Returns false, with the reason as the reply, if the command fails. */
bool event_command_run(struct ofproto_dpif *, const char *request,
                       struct ds *reply);

#endif /* event-command.h */
