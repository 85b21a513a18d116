package dev.kindred.engine;

import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/**
 * Values as JSON. Booleans, whole numbers and finite doubles are native; every other scalar is its
 * {@linkplain ValueType#toText text}, so a decimal keeps its scale. Maps keep their order.
 */
public final class NestedJson {

    private static final JsonFactory WRITER = new JsonFactory();

    // Map keys are users' data: they may be long, and must not fill a table of names that all reads share.
    // A parser of characters in memory needs no buffer, so a pool of those would only cost time.
    private static final JsonFactory READER = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final JsonFactory STRICT_READER = READER.rebuild()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private NestedJson() {}

    public static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = WRITER.createGenerator(ObjectWriteContext.empty(), text)) {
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
        return read(READER, json);
    }

    /** Reads JSON that people may have edited, and refuses a name that stands twice in one object. */
    public static @Nullable Object readStrictly(String json) {
        return read(STRICT_READER, json);
    }

    public static @Nullable Object read(byte[] json) {
        return read(new String(json, StandardCharsets.UTF_8));
    }

    private static @Nullable Object read(JsonFactory factory, String text) {
        try (JsonParser json = factory.createParser(ObjectReadContext.empty(), text.toCharArray())) {
            Object value = read(json, json.nextToken());
            if (json.nextToken() != null) {
                throw new StreamReadException(json, "More follows the end of the value.");
            }
            return value;
        }
    }

    private static @Nullable Object read(JsonParser json, @Nullable JsonToken first) {
        if (first == null) {
            throw new StreamReadException(json, "There is no value.");
        }
        return switch (first) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> map = new LinkedHashMap<>(8);
                for (String name = json.nextName(); name != null; name = json.nextName()) {
                    map.put(name, read(json, json.nextToken()));
                }
                yield map;
            }
            case START_ARRAY -> {
                List<@Nullable Object> list = new ArrayList<>();
                for (JsonToken next = json.nextToken(); next != JsonToken.END_ARRAY; next = json.nextToken()) {
                    list.add(read(json, next));
                }
                yield list;
            }
            case VALUE_STRING -> json.getString();
            case VALUE_NUMBER_INT -> json.getLongValue();
            case VALUE_NUMBER_FLOAT -> json.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            default -> null;
        };
    }
}
