package dev.kindred.internal.transaction;

import dev.kindred.engine.Commit;
import dev.kindred.engine.Outcome;
import java.util.function.Function;

/** Lets a module rewrite its own rows in a commit once the transactions that share it are known. A {@link JoinedTransaction}'s commits are not intercepted. */
public interface CommitInterceptor {

    CommitInterceptor NONE = (commit, store) -> store.apply(commit);

    /** Sends the commit, or one like it, exactly once. No transaction hears of the outcome before this returns. */
    Outcome send(Commit commit, Function<Commit, Outcome> store);
}
