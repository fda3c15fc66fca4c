package dev.consort.algebra.evaluation;

import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.CompiledCall.Unary;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.JsonDocument;
import dev.consort.algebra.values.JsonDomain;
import dev.consort.algebra.values.JsonParts;
import dev.consort.algebra.values.TimestampDomain;
import dev.consort.algebra.values.ValueFailure;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of JSON. Those that build a value take and give {@code jsonb}. */
final class JsonOperations {
  private static final Pattern POSITION = Pattern.compile("\\s*[-+]?[0-9]{1,9}");
  private static final DateTimeFormatter ISO_OFFSET = DateTimeFormatter.ofPattern("xxxxx");

  private JsonOperations() {}

  /** How {@code to_json} writes a value that is no array. */
  static Unary<Object> writer(Type type) {
    Domain domain = Domain.of(type);
    return value -> {
      String text =
          value instanceof OffsetDateTime moment && Infinite.of(moment) == null
              ? TimestampDomain.INSTANCE.print(moment.toLocalDateTime()) + ISO_OFFSET.format(moment)
              : domain.print(value);
      boolean isBare =
          value instanceof Number number
              ? Double.isFinite(number.doubleValue())
              : value instanceof Boolean || value instanceof JsonDocument;
      boolean hasTime = value instanceof OffsetDateTime || value instanceof LocalDateTime;
      return new JsonDocument(
          isBare ? text : JsonParts.quoted(hasTime ? text.replaceFirst(" ", "T") : text));
    };
  }

  static <R> Scalar<R> get(CompiledCall<R> call) {
    if (call.type(1).equals(Type.TEXT)) {
      return call.binary(JsonOperations::member);
    }
    // To PostgreSQL, a plain value of jsonb is an array of one.
    boolean wraps = call.type().equals(Type.JSONB);
    return call.binary(
        (JsonDocument document, Long position) ->
            document.isArray() || (wraps && !document.isObject())
                ? element(asElements(document), position)
                : null);
  }

  private static @Nullable JsonDocument member(JsonDocument document, String key) {
    JsonDocument last = null;
    for (JsonParts.Part part :
        document.isObject() ? JsonParts.parts(document) : List.<JsonParts.Part>of()) {
      last = part.key().equals(key) ? part.value() : last;
    }
    return last;
  }

  private static @Nullable JsonDocument element(List<JsonDocument> elements, long position) {
    long index = position < 0 ? position + elements.size() : position;
    return index >= 0 && index < elements.size() ? elements.get((int) index) : null;
  }

  static @Nullable JsonDocument at(JsonDocument document, ArrayValue path) {
    JsonDocument found = new JsonDocument(document.text().trim());
    for (Object step : path) {
      if (found == null || !(step instanceof String key)) {
        return null;
      }
      found =
          found.isArray() && POSITION.matcher(key).matches()
              ? element(JsonParts.values(found), Long.parseLong(key.trim()))
              : member(found, key);
    }
    return found;
  }

  static @Nullable String text(JsonDocument document) {
    return switch (document.kind()) {
      case "null" -> null;
      case "string" -> JsonParts.unquoted(document);
      default -> document.text().trim();
    };
  }

  static @Nullable ArrayValue keys(JsonDocument document) {
    return document.isObject()
        ? new ArrayValue(
            Type.TEXT.array(), JsonParts.parts(document).stream().map(JsonParts.Part::key).toList())
        : null;
  }

  static @Nullable ArrayValue values(JsonDocument document, Type type) {
    return isPlain(document) ? null : new ArrayValue(type, JsonParts.values(document));
  }

  /** An array at the top also contains its plain elements. */
  static boolean contains(JsonDocument whole, JsonDocument part) {
    return includes(
        whole, whole.isArray() && isPlain(part) ? JsonParts.array(List.of(part)) : part);
  }

  private static boolean includes(JsonDocument whole, JsonDocument part) {
    if (!whole.kind().equals(part.kind())) {
      return false;
    } else if (whole.isObject()) {
      Map<String, JsonDocument> members = JsonParts.members(whole);
      return JsonParts.parts(part).stream()
          .allMatch(
              wanted -> {
                JsonDocument member = members.get(wanted.key());
                return member != null && includes(member, wanted.value());
              });
    } else if (whole.isArray()) {
      List<JsonDocument> elements = JsonParts.values(whole);
      Set<Object> plain =
          elements.stream()
              .filter(JsonOperations::isPlain)
              .map(JsonDomain.NORMAL::canonical)
              .collect(Collectors.toSet());
      return JsonParts.values(part).stream()
          .allMatch(
              wanted ->
                  isPlain(wanted)
                      ? plain.contains(JsonDomain.NORMAL.canonical(wanted))
                      : elements.stream().anyMatch(element -> includes(element, wanted)));
    }
    return JsonDomain.NORMAL.canonical(whole).equals(JsonDomain.NORMAL.canonical(part));
  }

  /** Whether all, or any, of some texts are keys of an object or strings of an array. */
  static boolean hasKeys(JsonDocument document, ArrayValue keys, boolean all) {
    Set<String> present =
        document.isObject()
            ? JsonParts.members(document).keySet()
            : asElements(document).stream()
                .filter(element -> element.kind().equals("string"))
                .map(JsonParts::unquoted)
                .collect(Collectors.toSet());
    Stream<Object> wanted = keys.stream().filter(Objects::nonNull);
    return all ? wanted.allMatch(present::contains) : wanted.anyMatch(present::contains);
  }

  static JsonDocument concat(JsonDocument left, JsonDocument right) {
    if (left.isObject() && right.isObject()) {
      SortedMap<String, JsonDocument> members = JsonParts.members(left);
      members.putAll(JsonParts.members(right));
      return JsonParts.object(members);
    }
    return JsonParts.array(
        Stream.concat(asElements(left).stream(), asElements(right).stream()).toList());
  }

  /** Without some members of an object, or some strings of an array. */
  static JsonDocument without(JsonDocument document, ArrayValue keys) {
    Set<@Nullable Object> unwanted = new HashSet<>(keys);
    if (document.isObject()) {
      SortedMap<String, JsonDocument> members = JsonParts.members(document);
      members.keySet().removeIf(unwanted::contains);
      return JsonParts.object(members);
    }
    return document.isArray()
        ? JsonParts.array(
            JsonParts.values(document).stream()
                .filter(
                    it ->
                        !(it.kind().equals("string") && unwanted.contains(JsonParts.unquoted(it))))
                .toList())
        : document;
  }

  static <R> Scalar<R> set(CompiledCall<R> call) {
    boolean creates = call.constant(3, Boolean.class);
    return call.ternary(
        (JsonDocument document, ArrayValue path, JsonDocument value) ->
            edited(document, path, value, creates));
  }

  /** With a value put at the end of a path or, for no value, with what is there removed. */
  static JsonDocument edited(
      JsonDocument document, List<?> path, @Nullable JsonDocument value, boolean creates) {
    boolean staysEmpty = !creates && document.text().matches("\\[]|\\{}");
    return path.isEmpty() || isPlain(document) || staysEmpty
        ? document
        : editedAt(document, path, value, creates);
  }

  private static JsonDocument editedAt(
      JsonDocument document, List<?> path, @Nullable JsonDocument value, boolean creates) {
    if (!(path.get(0) instanceof String step)) {
      throw ValueFailure.JSON_PATH.exception();
    }
    List<?> rest = path.subList(1, path.size());
    java.util.function.Function<JsonDocument, @Nullable JsonDocument> edit =
        old -> rest.isEmpty() ? value : editedAt(old, rest, value, creates);
    JsonDocument added = creates && rest.isEmpty() ? value : null;
    if (document.isObject()) {
      SortedMap<String, JsonDocument> members = JsonParts.members(document);
      members.compute(step, (key, old) -> old == null ? added : edit.apply(old));
      return JsonParts.object(members);
    } else if (!document.isArray()) {
      return document;
    }
    ValueFailure.JSON_PATH.when(!POSITION.matcher(step).matches());
    List<JsonDocument> elements = new ArrayList<>(JsonParts.values(document));
    int position = Integer.parseInt(step.trim());
    int index = position < 0 ? position + elements.size() : position;
    JsonDocument put =
        index >= 0 && index < elements.size() ? edit.apply(elements.remove(index)) : added;
    if (put != null) {
      elements.add(Math.max(0, Math.min(index, elements.size())), put);
    }
    return JsonParts.array(elements);
  }

  static JsonDocument withoutNulls(JsonDocument document) {
    if (document.isObject()) {
      SortedMap<String, JsonDocument> members = JsonParts.members(document);
      members.values().removeIf(member -> member.kind().equals("null"));
      members.replaceAll((key, member) -> withoutNulls(member));
      return JsonParts.object(members);
    }
    return document.isArray()
        ? JsonParts.array(
            JsonParts.values(document).stream().map(JsonOperations::withoutNulls).toList())
        : document;
  }

  private static List<JsonDocument> asElements(JsonDocument document) {
    return document.isArray() ? JsonParts.values(document) : List.of(document);
  }

  private static boolean isPlain(JsonDocument document) {
    return !document.isArray() && !document.isObject();
  }
}
