package dev.consort.cli.serving;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Main;
import dev.consort.cli.project.ProjectCommand;
import dev.consort.cli.project.Reports;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.Printable;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.server.EditedSettings;
import dev.consort.server.Server;
import dev.consort.server.ServerOptions;
import dev.consort.server.http.ServerLimits;
import dev.consort.server.http.Tokens;
import dev.consort.server.watching.StallLog;
import dev.consort.server.watching.Watcher;
import dev.consort.wire.SqlPort;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code consort serve}. */
@Command(
    description = {
      "Keep the project warm, behind an HTTP API and a web page.",
      "The other commands go through it while it runs. Its tokens are CONSORT_TOKEN and"
          + " CONSORT_READ_TOKEN, or its own, which it keeps and prints."
    })
public final class ServeCommand extends ProjectCommand {
  private static final String FULL = "CONSORT_TOKEN";
  private static final String READ_ONLY = "CONSORT_READ_TOKEN";

  @Option(names = "--port", paramLabel = "N", description = "Default: 7411. 0 takes a free one.")
  int port = 7411;

  @Option(names = "--watch", description = "Sync when a file is saved.")
  boolean watch;

  @Option(
      names = "--every",
      paramLabel = "TIME",
      description = "Refresh all sources this often, as in 30s, 5m or 1h.")
  @Nullable String every;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The interface to listen on (default: 127.0.0.1).")
  String address = ServerOptions.LOOPBACK;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "A name that clients call the server, besides localhost.")
  List<String> hostNames = new ArrayList<>();

  @Option(
      names = "--new-tokens",
      description = "Replace the tokens that it made earlier, which then stop working.")
  boolean renewsTokens;

  @Mixin PortOptions ports = new PortOptions();

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    if (port < 0 || port > 65_535) {
      throw misuse("--port takes a number from 0 to 65535");
    }
    Duration period = every == null ? null : period(every);
    checkGivenTokens();
    ports
        .misuse()
        .ifPresent(
            message -> {
              throw misuse(message);
            });
    SSLContext tls = ports.tls(terminal().directory()::resolve);
    if (watch || period != null) {
      requireProgram();
    }
    var termination = new Termination();
    boolean hasFailed = true;
    try {
      // The project is closed here, since the process may end as soon as termination is done.
      try (project;
          var commands = new CommandPort(project);
          var watcher = new Watcher(new EditedSettings(project), this::report, this::report)) {
        project.following().health().listen(new StallLog(this::report));
        if (watch) {
          progress.close();
          watcher.sync();
        } else if (project.version() == 0 && ProgramFolder.read(folder(), settings()).isEmpty()) {
          progress.close();
          terminal()
              .err()
              .println("there is no .dl or .sql file here, so this server only routes messages");
        } else if (project.version() == 0) {
          project.sync(WriteOptions.DEFAULT.reportingTo(progress::now));
          progress.close();
          terminal().err().print("note: this is version 1 of a new database\n");
        }
        progress.close();
        // Only now, so that a second server that is refused renews nothing.
        var options =
            new ServerOptions(
                address, port, hostNames, tokens(), ServerLimits.DEFAULT, this::report, tls);
        try (var server = Server.start(project, options);
            SqlPort sql = ports.open(project, options);
            var unusedFollower = project.following().tables(WriteOptions.DEFAULT, this::report)) {
          commands.open();
          watcher.start(watch, period);
          termination.await(() -> announce(server.address(), sql, options.tokens()));
        }
      }
      hasFailed = false;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } finally {
      termination.done(hasFailed ? Main.FAILURE : Main.SUCCESS);
    }
    return Main.SUCCESS;
  }

  private Duration period(String text) {
    if (text.matches("[1-9]\\d{0,5}[smh]")) {
      return Duration.parse("PT" + text.toUpperCase(Locale.ROOT));
    }
    if (text.matches("[1-9]\\d{0,8}ms")) {
      return Duration.ofMillis(Long.parseLong(text.replace("ms", "")));
    }
    throw misuse("--every takes a time such as 500ms, 30s, 5m or 1h");
  }

  private void checkGivenTokens() {
    for (String variable : List.of(FULL, READ_ONLY)) {
      if (!given(variable).matches("[!-~]*")) {
        throw Problem.of(
                Problem.Category.SETTINGS,
                variable + " may hold only ASCII letters, digits and signs")
            .exception();
      }
    }
    if (!given(FULL).isEmpty()) {
      requireDistinct(given(FULL), given(READ_ONLY));
    }
  }

  private Tokens tokens() throws IOException {
    String full = given(FULL);
    String readOnly = given(READ_ONLY);
    if (full.isEmpty() || readOnly.isEmpty() || renewsTokens) {
      Tokens own =
          renewsTokens
              ? KeptTokens.renew(folder())
              : KeptTokens.load(folder(), note -> terminal().err().println("note: " + note));
      full = full.isEmpty() ? own.full() : full;
      readOnly = readOnly.isEmpty() ? own.readOnly() : readOnly;
    }
    requireDistinct(full, readOnly);
    return new Tokens(full, readOnly);
  }

  private static void requireDistinct(String full, String readOnly) {
    if (full.equals(readOnly)) {
      throw Problem.of(Problem.Category.SETTINGS, READ_ONLY + " must differ from " + FULL)
          .exception();
    }
  }

  private String given(String variable) {
    return terminal().environment().getOrDefault(variable, "").strip();
  }

  /** A token that the user chose is never printed, since this may be a log. */
  private void announce(URI page, @Nullable SqlPort sql, Tokens tokens) {
    terminal().println("serving on " + page);
    if (sql != null) {
      terminal()
          .println("sql: postgresql://consort@" + page.getHost() + ":" + sql.port() + "/consort");
    }
    if (given(FULL).isEmpty()) {
      terminal().println("token: " + tokens.full());
      terminal().println("page: " + page + "#token=" + tokens.full());
    }
    if (given(READ_ONLY).isEmpty()) {
      terminal().println("read-only token: " + tokens.readOnly());
    }
    terminal().flush();
  }

  private synchronized void report(Report report) {
    terminal().err().println(Reports.summary(report));
  }

  private synchronized void report(String line, List<Problem> problems) {
    terminal().err().println(Printable.escape(line));
    if (!problems.isEmpty()) {
      report(new ConsortException(problems));
    }
  }

  private synchronized void report(Throwable failure) {
    errors().print(failure, !(failure instanceof ConsortException));
  }
}
