/* Runs operators on a controlled clock, for tests in other languages.
 *
 * Each line of input is a command, whose output ends with a line ".":
 *
 *     reset                forgets all operators
 *     change CHANGES       takes changes, with a tab for each newline
 *     time MILLISECONDS    moves the clock, and fires what is due
 *     send PAYLOAD         gives a datagram to the first source
 *     move                 exports all state, and imports it again
 */

#include <stdio.h>
#include <stdlib.h>

#include "rig.h"

int
main(void)
{
    char *line = NULL;
    size_t size = 0;

    while (getline(&line, &size, stdin) > 0) {
        char *argument = line + strcspn(line, " \n") + 1;

        line[strcspn(line, "\n")] = '\0';
        if (!strcmp(line, "reset")) {
            rig_reset();
        } else if (!strncmp(line, "change ", strlen("change "))) {
            for (char *p = strchr(line, '\t'); p; p = strchr(p, '\t')) {
                *p = '\n';
            }
            if (!rig_try("%s", argument)) {
                printf("refused: %s\n", rig.error.text);
            }
        } else if (!strncmp(line, "time ", strlen("time "))) {
            fputs(rig_wait_until(strtoll(argument, NULL, 10)), stdout);
        } else if (!strncmp(line, "send ", strlen("send "))) {
            fputs(rig_send(argument), stdout);
            fputs(rig_wait_until(rig.now), stdout);
        } else {
            RIG_REQUIRE(!strcmp(line, "move"));
            rig_move_state();
        }
        puts(".");
        RIG_REQUIRE(!fflush(stdout));
    }
    free(line);
    rig_reset();
    return 0;
}
