package dev.consort.server.page;

import dev.consort.server.http.Access;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.Refusal;
import dev.consort.server.http.Routes;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Pattern;

/** The page's files. They hold nothing of the project, so they need no token. */
public final class PageEndpoints implements Endpoints {
  private static final Pattern NAME = Pattern.compile("([a-z]+/)?[a-z-]+\\.[a-z]+");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  @Override
  public void register(Routes routes) {
    routes.get("/", Access.PUBLIC, context -> send(context, "index.html"));
    routes.get("/page/<file>", Access.PUBLIC, context -> send(context, context.pathParam("file")));
  }

  private static void send(Context context, String name) throws IOException {
    String type = TYPES.get(name.substring(name.lastIndexOf('.') + 1));
    try (InputStream file =
        NAME.matcher(name).matches() ? PageEndpoints.class.getResourceAsStream(name) : null) {
      if (type == null || file == null) {
        throw Refusal.notFound("the page has no file `" + name + "`");
      }
      if (name.equals("icon.svg")) {
        // Browsers ask for the icon at every change of the address, as each letter of a search is.
        context.header("Cache-Control", "max-age=86400");
      }
      context.contentType(type + "; charset=utf-8").result(file.readAllBytes());
    }
  }
}
