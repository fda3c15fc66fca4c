package dev.consort.server.http;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;

/** A request that is turned down with a status of the handler's choosing. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final transient Problem problem;

  public Refusal(int status, Problem problem) {
    super(problem.message());
    this.status = status;
    this.problem = problem;
  }

  public static Refusal badRequest(String message) {
    return new Refusal(400, Problem.of(Category.INPUT, message));
  }

  public static Refusal notFound(String message) {
    return new Refusal(404, Problem.of(Category.NAME, message));
  }

  public static Refusal overloaded(String message) {
    return new Refusal(429, Problem.of(Category.BUSY, message).withHelp("try again shortly"));
  }

  public int status() {
    return status;
  }

  public Problem problem() {
    return problem;
  }
}
