#ifndef EVENT_COMMAND_H
#define EVENT_COMMAND_H 1

/* The commands that NXT_EVENT_REQUEST carries.  docs/protocol.md lists them
 * and their replies. */

#include <stdbool.h>

struct ds;
struct ofproto_dpif;

/* Returns false, with the reason as the reply, if the command fails. */
bool event_command_run(struct ofproto_dpif *, const char *request,
                       struct ds *reply);

#endif /* event-command.h */
