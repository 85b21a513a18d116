package dev.kindred.internal.tenant;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Document;
import dev.kindred.engine.Select;
import dev.kindred.internal.query.Derivations;
import dev.kindred.internal.query.Source;
import java.util.List;
import java.util.Optional;

/** Reads outside a transaction, as the tenant that the call or the stream began with. */
record TenantSource(TenantView tenant, Source stored) implements Source {

    @Override
    public List<Optional<Document>> lookup(List<Address> addresses) {
        return tenant.visible(addresses, stored.lookup(tenant.stored(addresses)));
    }

    @Override
    public Optional<Document> lookup(Address address) {
        return tenant.visible(address, stored.lookup(tenant.stored(address)));
    }

    @Override
    public Answer<List<Document>> query(Select select, boolean versioned) {
        return tenant.visible(select, stored.query(tenant.stored(select), versioned));
    }

    @Override
    public long count(Select select) {
        return stored.count(tenant.stored(select));
    }

    @Override
    public boolean hasExactVersions() {
        return stored.hasExactVersions();
    }

    @Override
    public List<Answer<List<Document>>> queryEach(Select select, List<Key<?>> ancestors) {
        // Roots of different kinds may be shared in part, and so lie in different stored kinds.
        if (ancestors.stream().map(key -> key.root().kind()).distinct().count() > 1) {
            return Source.super.queryEach(select, ancestors);
        }
        return stored.queryEach(tenant.stored(select.within(ancestors.get(0))), tenant.storedKeys(ancestors)).stream()
                .map(answer -> tenant.visible(select, answer))
                .toList();
    }

    @Override
    public Derivations.Support support(Select derived) {
        return tenant.canDerive(derived) ? stored.support(derived) : Derivations.Support.NONE;
    }

    @Override
    public Source uncached() {
        return new TenantSource(tenant, stored.uncached());
    }
}
