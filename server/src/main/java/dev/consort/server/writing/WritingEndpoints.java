package dev.consort.server.writing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.Peers;
import dev.consort.project.Peers.PublishOption;
import dev.consort.project.Plan;
import dev.consort.project.Project;
import dev.consort.project.printing.ReportJson;
import dev.consort.server.http.Access;
import dev.consort.server.http.BodyMembers;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.Json;
import dev.consort.server.http.RequestGuard;
import dev.consort.server.http.Routes;
import io.javalin.http.Context;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Each answers with what its command prints under {@code --json}. */
public final class WritingEndpoints implements Endpoints {
  private final Supplier<Project> project;

  /** The supplier gives the project under its settings as they now are. */
  public WritingEndpoints(Supplier<Project> project) {
    this.project = project;
  }

  @Override
  public void register(Routes routes) {
    routes.describe("writing");
    routes.get("/api/plan", Access.READ, context -> Json.send(context, plan(context)));
    post(routes, "/api/sync", this::sync);
    post(routes, "/api/refresh", this::refresh);
    post(routes, "/api/decisions", context -> Deciding.answer(context, project.get()));
    post(routes, "/api/publish", this::publish);
    post(routes, "/api/pull", this::pull);
  }

  private static void post(Routes routes, String path, Function<Context, String> command) {
    routes.post(path, Access.WRITE, context -> Json.send(context, command.apply(context)));
  }

  private String plan(Context context) {
    ObjectNode query = Json.object();
    context.queryParamMap().keySet().forEach(name -> query.put(name, context.queryParam(name)));
    context.queryParams("drop").forEach(query.putArray("drop")::add);
    BodyMembers arguments = new BodyMembers(query, "strategy", "drop");
    try {
      Plan plan = project.get().plan(arguments.options());
      if (RequestGuard.granted(context) == Access.WRITE) {
        context.header("Consort-Plan", plan.digest());
      }
      return ReportJson.of(plan, List.of());
    } catch (ConsortException failure) {
      if (RequestGuard.granted(context) == Access.WRITE) {
        throw failure;
      }
      throw new ConsortException(
          failure.problems().stream().map(WritingEndpoints::unquoted).toList(), failure);
    }
  }

  /** A syntax error quotes the file, perhaps a URL with its password. */
  private static Problem unquoted(Problem problem) {
    return problem.category() == Problem.Category.SYNTAX
        ? Problem.of(problem.category(), "there is a syntax error")
            .at(problem.place())
            .withHelp("the full token or `consort plan` shows it")
        : problem;
  }

  private String sync(Context context) {
    BodyMembers arguments = BodyMembers.of(context, "strategy", "drop", "rename", "plan", "author");
    return ReportJson.of(
        arguments.has("plan")
            ? project.get().syncAsPlanned(arguments.text("plan"), arguments.options())
            : project.get().sync(arguments.options()));
  }

  private String refresh(Context context) {
    return ReportJson.of(
        project.get().refresh(BodyMembers.of(context, "strategy", "author").options()));
  }

  private String publish(Context context) {
    BodyMembers arguments = BodyMembers.of(context, "dry_run", "snapshot", "adopt");
    PublishOption[] options =
        Stream.of(PublishOption.values())
            .filter(option -> arguments.flag(option.name().toLowerCase(Locale.ROOT)))
            .toArray(PublishOption[]::new);
    Peers peers = project.get().peers();
    return ReportJson.of(
        arguments.flag("dry_run")
            ? peers.planPublish((relation, change) -> {}, options)
            : peers.publish(options));
  }

  private String pull(Context context) {
    BodyMembers arguments = BodyMembers.of(context, "hold", "at", "release", "strategy", "author");
    var choice =
        new Peers.Choice(
            Set.copyOf(arguments.texts("hold")),
            arguments.numbersByName("at"),
            Set.copyOf(arguments.texts("release")));
    return ReportJson.of(project.get().peers().pull(choice, arguments.options()));
  }
}
