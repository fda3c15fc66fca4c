package dev.consort.server.http;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import io.javalin.http.Context;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Decides who is let in, and tells browsers how little to trust the answer. */
public final class RequestGuard {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  private static final String BEARER = "Bearer ";
  private static final String GRANTED = "consort.access";

  /** Names that no other site can point at this machine. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)localhost|\\d+\\.\\d+\\.\\d+\\.\\d+|\\[[0-9a-f:.]+]");

  private final Tokens tokens;
  private final List<String> hostNames;

  public RequestGuard(Tokens tokens, List<String> hostNames) {
    this.tokens = tokens;
    this.hostNames = hostNames;
  }

  /** What the caller's token allows. */
  public static Access granted(Context context) {
    return Objects.requireNonNullElse(context.attribute(GRANTED), Access.PUBLIC);
  }

  /** For every request, whether or not it has a route. */
  void screen(Context context) {
    context
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "no-referrer")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Cross-Origin-Opener-Policy", "same-origin")
        .header("Cache-Control", "no-store");
    String name = context.req().getServerName();
    if (!OWN_HOST.matcher(name).matches() && hostNames.stream().noneMatch(name::equalsIgnoreCase)) {
      throw new Refusal(
          403,
          Problem.of(Category.INPUT, "this server does not answer to the name `" + name + "`")
              .withHelp("start it with `--allow-host " + name + "` if it should"));
    }
    String origin = context.header("Origin");
    if (origin != null
        && !origin.equalsIgnoreCase("http://" + context.host())
        && !origin.equalsIgnoreCase("https://" + context.host())) {
      throw new Refusal(
          403, Problem.of(Category.INPUT, "pages of `" + origin + "` may not call this server"));
    }
  }

  void admit(Context context, Access needed) {
    String header = Objects.requireNonNullElse(context.header("Authorization"), "");
    Access granted =
        header.regionMatches(true, 0, BEARER, 0, BEARER.length())
            ? tokens.access(header.substring(BEARER.length()).strip())
            : Access.PUBLIC;
    context.attribute(GRANTED, granted);
    if (granted.compareTo(needed) >= 0) {
      return;
    }
    if (granted == Access.READ) {
      throw new Refusal(403, Problem.of(Category.INPUT, "this token may only read"));
    }
    throw new Refusal(
        401,
        Problem.of(Category.INPUT, header.isEmpty() ? "a token is needed" : "the token is wrong")
            .withHelp("send the server's token as `Authorization: Bearer TOKEN`"));
  }
}
