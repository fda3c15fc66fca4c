package dev.consort.broker.values;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Writes a result by the JSON output method, for either engine. */
public final class JsonResult {
  private static final JsonFactory JSON = new JsonFactory();

  private final StringWriter text = new StringWriter();
  private final Function<Item, String> nodes;
  private final long limit;

  private JsonResult(Function<Item, String> nodes, long limit) {
    this.nodes = nodes;
    this.limit = limit;
  }

  /** The function gives the string that stands for a node. */
  public static String of(List<Item> result, Function<Item, String> nodes, long limit) {
    var writer = new JsonResult(nodes, limit);
    try (JsonGenerator json = JSON.createGenerator(writer.text)) {
      writer.write(result, json);
    } catch (IOException tooDeep) {
      throw DynamicException.pastLimit("the result nests too deep");
    }
    return writer.text.toString();
  }

  private void write(List<Item> value, JsonGenerator json) throws IOException {
    if (value.size() > 1) {
      throw new DynamicException(
          "SERE0023",
          "JSON has no form for " + value.size() + " values in one place; put them in array { }");
    }
    Item item = value.isEmpty() ? null : value.get(0);
    if (item == null) {
      json.writeNull();
    } else if (item instanceof Item.NewMap map) {
      json.writeStartObject();
      for (Map.Entry<String, List<Item>> entry : map.entries().entrySet()) {
        json.writeFieldName(entry.getKey());
        write(entry.getValue(), json);
      }
      json.writeEndObject();
    } else if (item instanceof Item.NewArray array) {
      json.writeStartArray();
      for (List<Item> member : array.members()) {
        write(member, json);
      }
      json.writeEndArray();
    } else if (item instanceof Atomic.Real real && !Double.isFinite(real.toDouble())) {
      throw new DynamicException("SERE0020", "JSON has no form for " + real.text());
    } else if (item instanceof Atomic.Numeric number) {
      json.writeNumber(number.text());
    } else if (item instanceof Atomic.Bool bool) {
      json.writeBoolean(bool.value());
    } else {
      json.writeString(item instanceof Atomic atomic ? atomic.text() : nodes.apply(item));
    }
    if ((long) text.getBuffer().length() + json.getOutputBuffered() > limit) {
      throw Serializer.resultPastLimit(limit);
    }
  }
}
