package dev.consort.server;

import dev.consort.project.Project;
import dev.consort.server.changes.ChangeEndpoints;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.Listener;
import dev.consort.server.http.RequestGuard;
import dev.consort.server.http.Route;
import dev.consort.server.http.Routes;
import dev.consort.server.page.PageEndpoints;
import dev.consort.server.reading.ReadingEndpoints;
import dev.consort.server.routing.RoutingEndpoints;
import dev.consort.server.status.StatusEndpoints;
import dev.consort.server.writing.HistoryEndpoints;
import dev.consort.server.writing.WritingEndpoints;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Serves an open project until it is closed. The project stays its caller's to close. */
public final class Server implements AutoCloseable {
  private final List<Endpoints> groups = new ArrayList<>();
  private final Routes routes;
  private final Listener listener;

  private Server(Project project, ServerOptions options) {
    routes = new Routes(options.limits(), options.failures());
    try {
      add(new ChangeEndpoints(project, options.failures()));
      add(new WritingEndpoints(new EditedSettings(project)));
      add(new HistoryEndpoints(new EditedSettings(project)));
      add(new StatusEndpoints(project, new EditedSettings(project)));
      add(new ReadingEndpoints(project));
      add(new PageEndpoints());
      add(new RoutingEndpoints(project.folder(), project.settings().webhookHosts()));
      listener =
          new Listener(
              options.address(),
              options.port(),
              options.tls(),
              routes,
              new RequestGuard(options.tokens(), options.hostNames()));
    } catch (RuntimeException failure) {
      groups.forEach(Endpoints::close);
      throw failure;
    }
  }

  public static Server start(Project project, ServerOptions options) {
    return new Server(project, options);
  }

  /** Where the page is, ending in a slash. */
  public URI address() {
    return listener.address();
  }

  List<Route> routes() {
    return routes.all();
  }

  /** Ends the event streams, answers the requests under way, and stops. */
  @Override
  public void close() {
    listener.close();
    groups.forEach(Endpoints::close);
  }

  private void add(Endpoints group) {
    groups.add(group);
    group.register(routes);
  }
}
