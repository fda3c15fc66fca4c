package dev.consort.server.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a request asks: in its address, and for a POST in the members of its body too. */
final class Parameters {
  static final String AT = "at";

  private final Map<String, List<String>> given;

  /** Refuses any that is not known, as a misspelt one would quietly give another answer. */
  Parameters(Context context, String... known) {
    this(context);
    List<String> names = new ArrayList<>(List.of(known));
    if (context.attribute(AT) != null) {
      names.add(AT);
    }
    for (String name : given.keySet()) {
      if (!names.contains(name)) {
        String takes = "it takes " + (names.isEmpty() ? "none" : String.join(", ", names));
        throw Problem.of(Problem.Category.INPUT, "unknown parameter `" + name + "`")
            .withHelp(Spelling.didYouMean(name, names, takes))
            .exception();
      }
    }
  }

  private Parameters(Context context) {
    given = new LinkedHashMap<>(context.queryParamMap());
    given.remove(""); // What a stray & leaves.
    if (context.method().equals(HandlerType.POST)) {
      Json.body(context).forEachEntry((name, value) -> given.put(name, texts(name, value)));
    }
  }

  /** The earlier version that a request asks for. Its handler then knows the parameter too. */
  static Optional<String> at(Context context) {
    context.attribute(AT, true);
    return new Parameters(context).text(AT);
  }

  List<String> all(String name) {
    return given.getOrDefault(name, List.of());
  }

  Optional<String> text(String name) {
    if (all(name).size() > 1) {
      throw Refusal.badRequest("`" + name + "` is given more than once");
    }
    return all(name).stream().findFirst();
  }

  String required(String name) {
    return text(name).orElseThrow(() -> Refusal.badRequest("`" + name + "` is missing"));
  }

  Optional<String> oneOf(String name, List<String> choices) {
    Optional<String> chosen = text(name);
    if (chosen.isPresent() && !choices.contains(chosen.get())) {
      throw Refusal.badRequest("`" + name + "` must be one of " + String.join(", ", choices));
    }
    return chosen;
  }

  /** Its bare name means true. */
  boolean flag(String name) {
    return text(name).isPresent()
        && (required(name).isEmpty()
            || oneOf(name, List.of("true", "false")).orElseThrow().equals("true"));
  }

  Optional<Long> number(String name, long most) {
    return text(name)
        .map(
            text -> {
              long number = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 0;
              if (number < 1 || number > most) {
                String bound = most == Long.MAX_VALUE ? "up" : "to " + most;
                throw Refusal.badRequest("`" + name + "` must be a whole number from 1 " + bound);
              }
              return number;
            });
  }

  private static List<String> texts(String name, JsonNode value) {
    List<JsonNode> values = (value.isArray() ? value.valueStream() : Stream.of(value)).toList();
    if (values.stream().anyMatch(JsonNode::isContainerNode)) {
      throw Refusal.badRequest("`" + name + "` must be a text, a number, true or false");
    }
    return values.stream().filter(each -> !each.isNull()).map(JsonNode::asText).toList();
  }
}
