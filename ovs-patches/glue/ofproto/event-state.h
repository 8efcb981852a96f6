#ifndef EVENT_STATE_H
#define EVENT_STATE_H 1

/* The commands that copy operators' state, and move operators. */

#include "event-command.h"

/* Ends with a null name. */
extern const struct event_command event_state_commands[];

#endif /* event-state.h */
