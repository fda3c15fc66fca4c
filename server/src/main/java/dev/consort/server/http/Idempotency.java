package dev.consort.server.http;

import dev.consort.algebra.errors.Problem;
import io.javalin.http.Context;
import org.jspecify.annotations.Nullable;

/** What is asked and answered wherever an {@code Idempotency-Key} makes a retry safe. */
public final class Idempotency {
  private static final int LONGEST_KEY = 255;

  private Idempotency() {}

  /** The request's key, if it has one. */
  public static @Nullable String key(Context context) {
    String key = context.header("Idempotency-Key");
    if (key != null && (key.isEmpty() || key.length() > LONGEST_KEY)) {
      throw Refusal.badRequest("an `Idempotency-Key` has from 1 to " + LONGEST_KEY + " characters");
    }
    return key;
  }

  /** Says that the answer is an earlier request's. */
  public static void markReplayed(Context context) {
    context.header("Idempotent-Replayed", "true");
  }

  public static Refusal reused() {
    return new Refusal(
        422,
        Problem.of(Problem.Category.INPUT, "this `Idempotency-Key` has been used with another body")
            .withHelp("give each request its own key, and send the same bytes on a retry"));
  }
}
