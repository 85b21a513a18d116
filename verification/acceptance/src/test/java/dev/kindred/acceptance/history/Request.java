package dev.kindred.acceptance.history;

/**
 * One line from the test to a {@link Node}, which answers with a {@link Reply} of the same id.
 *
 * @param op null unless the command is {@code RUN}
 */
record Request(long id, Command command, long argument, Op op, String token) {

    enum Command {
        RUN,
        /** Gives the number of members that this one sees in the cache cluster. */
        COUNT_MEMBERS,
        /** Gives the port of the cache cluster's master. */
        FIND_MASTER,
        /** Takes the member at this port for dead or, if that is this one, all the others. */
        CUT_OFF,
        /** Sets Kindred's clock this many seconds off. */
        SHIFT_CLOCK,
        /** Gives the bytes of heap in use after a collection, and the number of threads. */
        MEASURE
    }
}
