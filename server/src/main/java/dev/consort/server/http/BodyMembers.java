package dev.consort.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.ProjectHistory;
import dev.consort.project.WriteOptions;
import io.javalin.http.Context;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The members of a JSON object, as a command's options. One that is misspelt is refused. */
public final class BodyMembers {
  /** The author of a request that names none. */
  public static final String ANY_CLIENT = "api";

  private final JsonNode object;

  public BodyMembers(JsonNode object, String... known) {
    this.object = object;
    String help = "the members are " + String.join(", ", known);
    for (var member : object.properties()) {
      String name = member.getKey();
      if (!List.of(known).contains(name)) {
        throw new Refusal(
            400,
            Problem.of(Problem.Category.NAME, "unknown member `" + name + "`")
                .withHelp(Spelling.didYouMean(name, List.of(known), help)));
      }
    }
  }

  /** Those of a request's body, which may be empty. */
  public static BodyMembers of(Context context, String... known) {
    return new BodyMembers(
        RequestBody.of(context).length == 0 ? Json.object() : Json.body(context), known);
  }

  public WriteOptions options() {
    return WriteOptions.of(
            object.has("strategy") ? choice("strategy", Strategy.values()) : Strategy.AUTO)
        .dropping(texts("drop"))
        .renaming(textsByName("rename"))
        .by(author());
  }

  /** Who the request says that it comes from. A token names nobody. */
  public String author() {
    return optionalText("author").orElse(ANY_CLIENT);
  }

  public boolean has(String name) {
    return object.hasNonNull(name);
  }

  public boolean flag(String name) {
    require(!object.has(name) || object.get(name).isBoolean(), name, "true or false");
    return object.path(name).asBoolean();
  }

  public int count(String name, int most) {
    JsonNode number = object.path(name);
    require(
        number.isInt() && number.asInt() >= 0 && number.asInt() <= most,
        name,
        "a whole number from 0 to " + most);
    return number.asInt();
  }

  public String text(String name) {
    require(object.path(name).isTextual(), name, "a text");
    return object.get(name).asText();
  }

  public Optional<String> optionalText(String name) {
    return object.hasNonNull(name) ? Optional.of(text(name)) : Optional.empty();
  }

  /** A version's number, or a text that names one. Without the member, it is the latest. */
  public String version(String name) {
    JsonNode value = object.path(name);
    require(
        !has(name) || value.isTextual() || value.isIntegralNumber(),
        name,
        "a version's number, a tag or a time");
    return has(name) ? value.asText() : ProjectHistory.LATEST;
  }

  public Map<String, Long> numbersByName(String name) {
    JsonNode members = object.path(name);
    require(
        (!object.has(name) || members.isObject())
            && members
                .valueStream()
                .allMatch(each -> each.isIntegralNumber() && each.canConvertToLong()),
        name,
        "an object of whole numbers");
    Map<String, Long> numbers = new LinkedHashMap<>();
    members.forEachEntry((key, number) -> numbers.put(key, number.asLong()));
    return numbers;
  }

  public List<String> texts(String name) {
    List<JsonNode> items = list(name);
    require(items.stream().allMatch(JsonNode::isTextual), name, "a list of texts");
    return items.stream().map(JsonNode::asText).toList();
  }

  public Map<String, String> textsByName(String name) {
    JsonNode members = object.path(name);
    boolean isObject = !object.has(name) || members.isObject();
    require(
        isObject && members.valueStream().allMatch(JsonNode::isTextual),
        name,
        "an object of texts");
    Map<String, String> texts = new LinkedHashMap<>();
    members.forEachEntry((key, text) -> texts.put(key, text.asText()));
    return texts;
  }

  public List<JsonNode> list(String name) {
    require(!object.has(name) || object.get(name).isArray(), name, "a list");
    return object.path(name).valueStream().toList();
  }

  public <T extends Enum<T>> T choice(String name, T[] choices) {
    List<String> words =
        Arrays.stream(choices).map(choice -> choice.name().toLowerCase(Locale.ROOT)).toList();
    int chosen = words.indexOf(object.path(name).asText());
    require(chosen >= 0, name, "one of " + String.join(", ", words));
    return choices[chosen];
  }

  private static void require(boolean holds, String name, String what) {
    if (!holds) {
      throw Refusal.badRequest("`" + name + "` must be " + what);
    }
  }
}
