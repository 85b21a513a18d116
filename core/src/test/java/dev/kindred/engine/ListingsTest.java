package dev.kindred.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Key;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ListingsTest {

    private static final Field SCORE = new Field("score", ValueType.LONG, true);
    private static final KindSchema KIND =
            new KindSchema("Row", List.of(SCORE, new Field("home", ValueType.NESTED)), List.of());
    private static final List<FieldPath> PATHS = List.of(
            FieldPath.of(SCORE),
            new FieldPath(List.of("home", "floor"), ValueType.LONG, true),
            new FieldPath(List.of("home", "zip"), ValueType.LONG, false),
            new FieldPath(List.of("home", "door", "width"), ValueType.LONG, true),
            new FieldPath(List.of("home", "door", "code"), ValueType.LONG, false));

    private final Random random = new Random(4);

    @Test
    void aListingReadsAsItsEntryWhateverTheRowHolds() {
        for (int round = 0; round < 2000; round++) {
            Document row = row();
            List<FieldPath> paths = new ArrayList<>(PATHS);
            Collections.shuffle(paths, random);
            Map<FieldPath, Object> entry = new LinkedHashMap<>();
            paths.subList(0, 1 + random.nextInt(paths.size())).forEach(path -> entry.put(path, number()));

            for (Document listing : List.of(Listings.over(row, entry), Listings.of(row.address(), entry))) {
                entry.forEach((path, value) -> assertThat(path.read(listing))
                        .as("%s of %s over %s", path, entry, row)
                        .isEqualTo(value));
            }
        }
    }

    private Document row() {
        Map<String, Object> door = object("width", number(), "code", number());
        Map<String, Object> home = object("floor", number(), "zip", number());
        if (home != null) {
            home.put("door", door);
        }
        return new Document(KIND, Key.of(null, "Row", 1L), new Object[] {number(), home});
    }

    private Map<String, Object> object(String first, Long one, String second, Long other) {
        Map<String, Object> object = new HashMap<>();
        object.put(first, one);
        object.put(second, other);
        return random.nextInt(3) == 0 ? null : object;
    }

    private Long number() {
        return random.nextBoolean() ? null : Long.valueOf(random.nextInt(3));
    }
}
