package dev.kindred.engine;

import dev.kindred.Key;
import java.util.Map;

/** How a commit ended. Only {@link Committed} wrote, and only {@link Unknown} may have. */
public sealed interface Outcome {

    /**
     * The commit is durable.
     *
     * @param versions the new version of each raised group; none if the store may have altered what was written, as a trigger can
     * @param position at the commit, or anywhere after it
     * @param replaced for raised groups, the id of the commit before this one, where the engine knows it
     */
    record Committed(Map<Key<?>, GroupVersion> versions, Position position, Map<Key<?>, Long> replaced)
            implements Outcome {

        public Committed(Map<Key<?>, GroupVersion> versions, Position position) {
            this(versions, position, Map.of());
        }
    }

    /** An expected version or a premise does not stand. */
    record Conflict() implements Outcome {}

    /** An inserted key exists. */
    record Duplicate() implements Outcome {}

    /** A patch or a guarded delete does not fit what is stored. */
    record Inapplicable() implements Outcome {}

    /**
     * The commit would have held up those that shared its round trip, and is to be sent again alone. Never the outcome
     * of a commit that was sent alone.
     */
    record Deferred() implements Outcome {}

    /** The commit certainly did not land, and never will. */
    record Failed(RuntimeException cause) implements Outcome {}

    /** The commit was sent and no reply came. It may have landed, or may still. */
    record Unknown(RuntimeException cause) implements Outcome {}
}
