package dev.consort.server.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EofException;

/** Turns what a handler throws into {@code {"error": …, "problems": […]}} and a status. */
public final class Errors {
  private final Consumer<Throwable> failures;

  Errors(Consumer<Throwable> failures) {
    this.failures = failures;
  }

  /** The body of an error: the first problem's message, then every problem in full. */
  public static ObjectNode json(List<Problem> problems) {
    ObjectNode body = Json.object().put("error", problems.get(0).message());
    ArrayNode listed = body.putArray("problems");
    for (Problem problem : problems) {
      ObjectNode entry = listed.addObject();
      entry.put("category", problem.category().name().toLowerCase(Locale.ROOT));
      Enum<?> code = problem.code() == Problem.Code.GENERAL ? problem.category() : problem.code();
      entry.put("code", code.name().toLowerCase(Locale.ROOT));
      if (!problem.relation().isEmpty()) {
        entry.put("relation", problem.relation());
      }
      locate(entry.put("message", problem.message()), problem.place());
      for (Problem.Note note : problem.notes()) {
        locate(
            entry.withArrayProperty("notes").addObject().put("message", note.message()),
            note.place());
      }
      if (!problem.help().isEmpty()) {
        entry.put("help", problem.help());
      }
    }
    return body;
  }

  void answer(Throwable failure, Context context) {
    if (failure instanceof Refusal refusal) {
      send(context, refusal.status(), List.of(refusal.problem()));
    } else if (failure instanceof ConsortException refused) {
      send(context, status(refused.problems().get(0)), refused.problems());
    } else if (failure instanceof HttpResponseException http) {
      answer(refusal(http, context), context);
    } else if (isClientGone(failure)) {
      send(context, 400, List.of(Problem.of(Category.INPUT, "the request was cut short")));
    } else {
      failures.accept(failure);
      String message = "internal error; the server's log has the details";
      send(context, 500, List.of(Problem.of(Category.DATABASE, message)));
    }
  }

  private static Refusal refusal(HttpResponseException http, Context context) {
    String message =
        http.getStatus() == 404 || http.getStatus() == 405
            ? "there is no endpoint " + context.method() + " " + context.path()
            : String.valueOf(http.getMessage());
    return new Refusal(http.getStatus(), Problem.of(Category.INPUT, message));
  }

  private static boolean isClientGone(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof EofException
          || (cause instanceof IOException && cause.getCause() instanceof TimeoutException)) {
        return true;
      }
    }
    return false;
  }

  private static int status(Problem problem) {
    if (problem.code() == Problem.Code.VERSION_GONE) {
      return 410;
    }
    return switch (problem.category()) {
      case ASSERTION, EVALUATION, DATA_LOSS -> 409;
      case BUSY, DATABASE -> 503;
      default -> 400;
    };
  }

  private static void send(Context context, int status, List<Problem> problems) {
    if (context.res().isCommitted()) {
      // Too late for a status. A broken connection shows that the answer is not whole.
      ServletContextRequest.getServletContextRequest(context.req())
          .getServletChannel()
          .abort(new EofException(problems.get(0).message()));
      return;
    }
    context.res().resetBuffer();
    if (status == 429 || status == 503) {
      context.header("Retry-After", "1");
    } else if (status == 401) {
      context.header("WWW-Authenticate", "Bearer");
    }
    Json.send(context.status(status), json(problems));
  }

  private static void locate(ObjectNode entry, Place place) {
    if (place.isKnown()) {
      entry.put("file", place.file());
    }
    if (place.line() > 0) {
      entry.put("line", place.line());
    }
    if (place.column() > 0) {
      entry.put("column", place.column());
    }
  }
}
