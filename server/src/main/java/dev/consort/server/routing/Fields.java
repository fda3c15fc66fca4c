package dev.consort.server.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.formats.Printable;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;

/**
 * A request's JSON object of texts. A misspelt field is refused, since ignoring it would hide it.
 */
record Fields(ObjectNode body) {
  static Fields of(Context context, String... known) {
    ObjectNode body = Json.body(context);
    for (var field : body.properties()) {
      if (!List.of(known).contains(field.getKey())) {
        throw Refusal.badRequest(
            "unknown field %s; the fields are %s"
                .formatted(Printable.excerpt(field.getKey()), String.join(" and ", known)));
      }
    }
    return new Fields(body);
  }

  String required(String name) {
    return optional(name).orElseThrow(() -> Refusal.badRequest("the body has no `" + name + "`"));
  }

  Optional<String> optional(String name) {
    JsonNode value = body.path(name);
    if (!value.isTextual() && !value.isNull() && !value.isMissingNode()) {
      throw Refusal.badRequest("`" + name + "` must be a string");
    }
    return Optional.ofNullable(value.textValue());
  }
}
