/* A processor that only looks at its rows:
 *
 *     processor [echo]
 *
 * Standard input is its socket.  It adds up the digits of each "key,value",
 * and with "echo" sends the datagram back.  It answers "?" with the number of
 * datagrams so far. */

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

int
main(int argc, char *argv[] __attribute__((unused)))
{
    static char payload[1472];
    struct { long n_datagrams, sum; } seen = { 0, 0 };

    for (;;) {
        struct sockaddr_storage sender;
        struct sockaddr *address = (struct sockaddr *) &sender;
        socklen_t length = sizeof sender;
        ssize_t size = recvfrom(STDIN_FILENO, payload, sizeof payload, 0,
                                address, &length);

        if (size < 0) {
            return EXIT_FAILURE;
        } else if (size == 1 && *payload == '?') {
            sendto(STDIN_FILENO, &seen, sizeof seen, 0, address, length);
            continue;
        }
        seen.n_datagrams += size > 0;
        for (ssize_t i = 0; i < size; i++) {
            seen.sum += payload[i] >= '0' ? payload[i] - '0' : 0;
        }
        if (!size || argc > 1) {
            sendto(STDIN_FILENO, payload, size, 0, address, length);
        }
    }
}
