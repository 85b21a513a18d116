package dev.kindred.datastore;

import com.google.cloud.datastore.Datastore;
import dev.kindred.consistency.ConsistencyContext;
import dev.kindred.datastore.DatastoreSettings.Mode;
import dev.kindred.query.Query;
import dev.kindred.template.KindredTemplate;
import dev.kindred.testservers.datastore.LocalDatastore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;

/** Gives each test a datastore of its own, with a template and the plain client. */
abstract class OnLocalStore {

    LocalStore store;
    LocalDatastore server;
    KindredTemplate template;
    Datastore client;

    @BeforeEach
    final void start() {
        start(Mode.STANDARD);
    }

    /** Replaces the store with an empty one. */
    final void start(Mode mode) {
        use(new LocalStore(mode));
    }

    /** The same with no locks, for a test that writes while a transaction is open. */
    final void startOptimistic() {
        use(new LocalStore(Mode.STANDARD, LocalDatastore.startOptimistic()));
    }

    private void use(LocalStore next) {
        if (store != null) {
            store.close();
        }
        store = next;
        server = store.server;
        template = store.template();
        client = server.client();
    }

    @AfterEach
    final void stop() {
        ConsistencyContext.clear();
        store.close();
    }

    final com.google.cloud.datastore.Key nativeKey(String kind, String name) {
        return client.newKeyFactory().setKind(kind).newKey(name);
    }

    /** Gives up on a scroll that goes in circles. */
    final <T> List<Long> scrolled(Query query, Class<T> type, Function<T, Long> id) {
        List<Long> ids = new ArrayList<>();
        for (ScrollPosition from = ScrollPosition.keyset(); ids.size() < 100; ) {
            Window<T> page = template.query(query, type).scroll(from);
            page.forEach(entity -> ids.add(id.apply(entity)));
            if (!page.hasNext()) {
                break;
            }
            from = page.positionAt(page.size() - 1);
        }
        return ids;
    }
}
