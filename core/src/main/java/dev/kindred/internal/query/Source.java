package dev.kindred.internal.query;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.Read;
import dev.kindred.engine.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where a query's reads go: to the engine at some consistency, or through a transaction. */
public interface Source {

    List<Optional<Document>> lookup(List<Address> addresses);

    default Optional<Document> lookup(Address address) {
        return lookup(List.of(address)).get(0);
    }

    /**
     * @param versioned whether the caller reads the group more than once, and needs its version to detect a write
     *     between the reads. A transaction, which detects that itself, and an eventual read give no version.
     */
    Answer<List<Document>> query(Select select, boolean versioned);

    long count(Select select);

    /** Whether a {@link #query} within a group gets the version that it asks for, and no row changes or expires while that stands. */
    default boolean hasExactVersions() {
        return false;
    }

    /** How it can answer a {@linkplain Select#isDerived() derived} query. */
    default Derivations.Support support(Select derived) {
        return Derivations.Support.NONE;
    }

    /** Versioned answers within the first of several ancestors, and within as many more as it can give at once. */
    default List<Answer<List<Document>>> queryEach(Select select, List<Key<?>> ancestors) {
        return List.of(query(select.within(ancestors.get(0)), true));
    }

    /** The same source for reads that are never repeated, past the cache where it can be. */
    default Source uncached() {
        return this;
    }

    /** Reads straight from an engine. */
    record Direct(Engine engine, Read read) implements Source {

        @Override
        public List<Optional<Document>> lookup(List<Address> addresses) {
            List<Optional<Document>> found = new ArrayList<>(addresses.size());
            engine.lookup(addresses, read).forEach(answer -> found.add(answer.value()));
            return found;
        }

        @Override
        public Optional<Document> lookup(Address address) {
            return engine.lookup(List.of(address), read).get(0).value();
        }

        @Override
        public Answer<List<Document>> query(Select select, boolean versioned) {
            return engine.query(select, (versioned && read.strong()) ? read.withVersion() : read);
        }

        @Override
        public boolean hasExactVersions() {
            return read.strong() && engine.capabilities().has(Capabilities.Feature.SEES_FOREIGN_WRITES);
        }

        @Override
        public Derivations.Support support(Select derived) {
            return Derivations.isNative(engine.capabilities(), derived)
                    ? Derivations.Support.NATIVE
                    : Derivations.Support.EMULATED;
        }

        @Override
        public List<Answer<List<Document>>> queryEach(Select select, List<Key<?>> ancestors) {
            return engine.capabilities().has(Capabilities.Feature.DESCENDANTS)
                    ? engine.queryEach(select, ancestors, read.strong() ? read.withVersion() : read)
                    : Source.super.queryEach(select, ancestors);
        }

        @Override
        public Source uncached() {
            return new Direct(engine, read.uncached());
        }

        @Override
        public long count(Select select) {
            return engine.count(select, read).value();
        }
    }
}
