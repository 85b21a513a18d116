package dev.kindred.modulith;

import dev.kindred.engine.KindSchema;
import dev.kindred.internal.catalog.ModuleKinds;
import java.util.List;

/** Puts this module's tables into the schema files. */
final class EventKinds implements ModuleKinds {
    @Override
    public List<KindSchema> kinds() {
        return List.of(PublicationRows.KIND, Instances.KIND);
    }
}
