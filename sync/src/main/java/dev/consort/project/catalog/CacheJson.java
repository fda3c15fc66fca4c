package dev.consort.project.catalog;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The algebra's records as JSON, with {@code "@"} naming the case of a sealed type. It follows the
 * Java code, so it is only for what can be made again under another {@link LoweringNumber}. The
 * rest uses {@link StoredJson}. Jackson's data binding would add a third to a sync of nothing.
 */
public final class CacheJson {
  private static final String CASE = "@";

  private CacheJson() {}

  public static String write(Record value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = StoredJson.FACTORY.createGenerator(text)) {
      write(json, value, value.getClass());
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot write a " + value.getClass(), e);
    }
    return text.toString();
  }

  public static <T> T read(String text, Class<T> type) {
    try (JsonParser json = StoredJson.FACTORY.createParser(text)) {
      json.nextToken();
      return type.cast(Objects.requireNonNull(read(json, type)));
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      throw StoredJson.damaged(e);
    }
  }

  private static void write(JsonGenerator json, @Nullable Object value, Type declared)
      throws IOException, ReflectiveOperationException {
    if (value == null) {
      json.writeNull();
    } else if (declared.equals(Object.class)) {
      json.writeString(LiteralText.of(value));
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        write(json, element, argument(declared, 0));
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName((String) entry.getKey());
        write(json, entry.getValue(), argument(declared, 1));
      }
      json.writeEndObject();
    } else if (value instanceof Record) {
      json.writeStartObject();
      if (!declared.equals(value.getClass())) {
        json.writeStringField(CASE, value.getClass().getSimpleName());
      }
      for (RecordComponent component : RecordShape.of(value.getClass()).components()) {
        json.writeFieldName(component.getName());
        write(json, component.getAccessor().invoke(value), component.getGenericType());
      }
      json.writeEndObject();
    } else if (value instanceof Enum<?> constant) {
      json.writeString(constant.name());
    } else {
      json.writeObject(value);
    }
  }

  private static @Nullable Object read(JsonParser json, Type declared)
      throws IOException, ReflectiveOperationException {
    Class<?> type =
        (Class<?>)
            (declared instanceof ParameterizedType generic ? generic.getRawType() : declared);
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    }
    if (type == List.class) {
      List<@Nullable Object> list = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        list.add(read(json, argument(declared, 0)));
      }
      return Collections.unmodifiableList(list);
    }
    if (type == Map.class) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        json.nextToken();
        map.put(key, read(json, argument(declared, 1)));
      }
      return Collections.unmodifiableMap(map);
    }
    return json.currentToken() == JsonToken.START_OBJECT
        ? readRecord(json, type)
        : readScalar(json, type);
  }

  private static Object readRecord(JsonParser json, Class<?> declared)
      throws IOException, ReflectiveOperationException {
    RecordShape shape;
    if (declared.isRecord()) {
      shape = RecordShape.of(declared);
    } else {
      json.nextToken();
      shape = RecordShape.ofCase(declared, json.nextTextValue());
    }
    @Nullable Object[] values = new Object[shape.components().size()];
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      int index = shape.indexOf(name);
      json.nextToken();
      values[index] = read(json, shape.components().get(index).getGenericType());
    }
    return shape.constructor().newInstance(values);
  }

  private static Object readScalar(JsonParser json, Class<?> type)
      throws IOException, ReflectiveOperationException {
    if (type.isEnum()) {
      return type.getField(json.getText()).get(null);
    }
    return switch (type.getSimpleName()) {
      case "Object" -> LiteralText.parse(json.getText());
      case "int", "Integer" -> (Object) json.getIntValue();
      case "long", "Long" -> (Object) json.getLongValue();
      case "double", "Double" -> (Object) Double.parseDouble(json.getText());
      case "boolean", "Boolean" -> (Object) json.getBooleanValue();
      default -> json.getText();
    };
  }

  private static Type argument(Type declared, int index) {
    return ((ParameterizedType) declared).getActualTypeArguments()[index];
  }
}
