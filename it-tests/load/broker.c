/* A broker that does as little as one can:
 *
 *     broker LIMIT
 *
 * Standard input is its socket, and standard output one that is connected to
 * the consumer.  It passes on each "key,value" whose value is above LIMIT. */

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define BURST 256
#define MAX_PAYLOAD 1472

/* Values have two decimal places. */
static long
read_cents(const char *p, const char *end)
{
    long cents = 0;

    for (p = memchr(p, ',', end - p); p && p < end; p++) {
        cents = *p >= '0' ? cents * 10 + (*p - '0') : cents;
    }
    return cents;
}

int
main(int argc, char *argv[])
{
    static char payloads[BURST][MAX_PAYLOAD];
    static struct iovec room[BURST], wanted[BURST];
    static struct mmsghdr in[BURST], out[BURST];
    long limit = argc > 1 ? 100 * strtol(argv[1], NULL, 10) : 0;
    int n;

    for (size_t i = 0; i < BURST; i++) {
        room[i] = (struct iovec) { payloads[i], MAX_PAYLOAD };
        in[i].msg_hdr = (struct msghdr) {
            .msg_iov = &room[i], .msg_iovlen = 1,
        };
        out[i].msg_hdr = (struct msghdr) {
            .msg_iov = &wanted[i], .msg_iovlen = 1,
        };
    }
    while ((n = recvmmsg(STDIN_FILENO, in, BURST, MSG_WAITFORONE, NULL)) > 0) {
        int n_wanted = 0;

        for (int i = 0; i < n; i++) {
            wanted[n_wanted] = (struct iovec) { payloads[i], in[i].msg_len };
            n_wanted += read_cents(payloads[i],
                                   payloads[i] + in[i].msg_len) > limit;
        }
        if (n_wanted && sendmmsg(STDOUT_FILENO, out, n_wanted, 0) < n_wanted) {
            break;
        }
    }
    return EXIT_FAILURE;
}
