package dev.consort.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.server.http.Access;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenApiTest {
  @Test
  void describesEveryRouteAndNoOther(@TempDir Path folder) {
    try (Served served = new Served(folder, Map.of("a.dl", "source note(n: int)."))) {
      JsonNode document = served.client().withToken(null).get("/api/openapi.json").ok().json();
      List<String> described = new ArrayList<>();
      for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
        for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
          if (!method.getKey().equals("parameters")) {
            JsonNode security = method.getValue().path("security");
            boolean isPublic = security.isArray() && security.isEmpty();
            described.add(line(method.getKey(), path.getKey(), isPublic));
          }
        }
      }
      assertThat(described)
          .containsExactlyInAnyOrderElementsOf(
              served.server().routes().stream()
                  .filter(route -> route.path().startsWith("/api/"))
                  .map(
                      route ->
                          line(
                              route.method().name(), route.path(), route.access() == Access.PUBLIC))
                  .toList());
      assertThat(document.findValuesAsText("$ref"))
          .isNotEmpty()
          .allMatch(reference -> document.at(reference.substring(1)).isObject());
    }
  }

  private static String line(String method, String path, boolean isPublic) {
    return method.toUpperCase(Locale.ROOT) + " " + path + (isPublic ? " without a token" : "");
  }
}
