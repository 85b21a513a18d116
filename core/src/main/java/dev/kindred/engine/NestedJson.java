package dev.kindred.engine;

import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * Values as JSON. Booleans, whole numbers and finite doubles are native; every other scalar is its
 * {@linkplain ValueType#toText text}, so a decimal keeps its scale. Maps keep their order.
 */
public final class NestedJson {

    // Map keys are users' data: they may be long, and must not fill a table of names that all reads share.
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .build();

    private static final ObjectReader READER = JSON.readerFor(Object.class);
    private static final ObjectReader STRICT = READER.with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

    private NestedJson() {}

    public static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(json, value);
        }
        return text.toString();
    }

    public static void write(JsonGenerator json, @Nullable Object value) {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Long number) {
            json.writeNumber(number.longValue());
        } else if (value instanceof Double number && Double.isFinite(number)) {
            json.writeNumber(number.doubleValue());
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            list.forEach(element -> write(json, element));
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            map.forEach((name, element) -> write(json.writeName((String) name), element));
            json.writeEndObject();
        } else {
            json.writeString(ValueType.toText(value));
        }
    }

    public static @Nullable Object read(String json) {
        return READER.readValue(json);
    }

    /** Reads JSON that people may have edited, and refuses a name that stands twice in one object. */
    public static @Nullable Object readStrictly(String json) {
        return STRICT.readValue(json);
    }

    public static @Nullable Object read(byte[] json) {
        return READER.readValue(json);
    }
}
