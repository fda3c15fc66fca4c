package dev.consort.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Bodies in JSON. Numbers keep every digit. */
public final class Json {
  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** The request's body, which must be one object. */
  public static ObjectNode body(Context context) {
    try {
      if (MAPPER.readTree(RequestBody.of(context)) instanceof ObjectNode object) {
        return object;
      }
      throw Refusal.badRequest("the body must be a JSON object");
    } catch (IOException failure) {
      String cause =
          failure instanceof JsonProcessingException syntax
              // A stray word may be a secret that lost its quotes.
              ? syntax
                  .getOriginalMessage()
                  .replaceFirst("(?s) '.*': was expecting", ": was expecting")
              : failure.getMessage();
      throw Refusal.badRequest("the body is not JSON: " + cause);
    }
  }

  /** Whether the caller wants arrays and JSON values as texts. */
  public static boolean wantsDocumentsAsText(Context context) {
    return "text".equals(context.header("Consort-Documents"));
  }

  /** Sends JSON that is already spelt. */
  public static void send(Context context, String json) {
    AnswerSpool.answer(context.contentType("application/json"), (json + "\n").getBytes(UTF_8));
  }

  public static void send(Context context, JsonNode body) {
    try {
      AnswerSpool.answer(context.contentType("application/json"), MAPPER.writeValueAsBytes(body));
    } catch (JsonProcessingException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
