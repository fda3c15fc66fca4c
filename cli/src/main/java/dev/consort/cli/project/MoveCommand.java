package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.project.folder.SettingsEdit;
import dev.consort.project.sources.DatabaseSecrets;
import dev.consort.project.sources.TableSource;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort move}. */
@Command(
    description = {
      "Copy the project to another database, with its kept rows and its history.",
      "The old database stays as it is."
    })
public final class MoveCommand extends ProjectCommand {
  @Parameters(paramLabel = "DATABASE", description = "`embedded`, `memory` or a URL, as for --db.")
  String database = "";

  @Option(
      names = "--to-schema",
      paramLabel = "NAME",
      description = "Its schema there (default: the same).")
  @Nullable String schema;

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    if (database.isBlank()) {
      throw misuse("DATABASE is empty");
    }
    if (served().isPresent()) {
      throw Problem.of(
              Problem.Category.BUSY,
              "the project is being served, from the database that it would leave")
          .withHelp("stop the server, move the project, and serve it again")
          .exception();
    }
    Settings target = project.settings().with(database, schema);
    Report report = project.moveTo(target, WriteOptions.DEFAULT.reportingTo(progress::now));
    progress.close();
    terminal()
        .println(
            "copied the project, as version "
                + report.version()
                + "; the old database is as it was");
    terminal()
        .println(
            trySwitch(project.settings(), target)
                ? Settings.FILE + " now names the new database"
                : "to use the new database, name it in CONSORT_DB or with --db, or set `database` in "
                    + Settings.FILE);
    for (TableSource source : TableSource.of(project.program())) {
      if (source.database().isEmpty()) {
        terminal()
            .println(
                "note: `"
                    + source.relation().name()
                    + "` reads the project's own database; if its table stays behind, add `with (database = \"postgresql://…\")`");
      }
    }
    return Main.SUCCESS;
  }

  /** Only if the file is what named the old database, and the new one's name holds no secret. */
  private boolean trySwitch(Settings old, Settings target) {
    boolean mayHoldSecret =
        database.contains("://")
            && !(PostgresUrl.isOne(database)
                && DatabaseSecrets.withoutPasswords(database).equals(database));
    boolean isOverridden =
        !Settings.read(folder()).equals(old) || terminal().environment().containsKey("CONSORT_DB");
    try {
      return !mayHoldSecret
          && !isOverridden
          && SettingsEdit.trySetDatabase(folder(), database, target.schema());
    } catch (IOException readOnly) {
      return false;
    }
  }
}
