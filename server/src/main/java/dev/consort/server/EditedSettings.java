package dev.consort.server;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import java.util.function.Supplier;

/** Gives the served project under its {@code consort.toml} as that now is, as a command would. */
public final class EditedSettings implements Supplier<Project> {
  private final Project project;
  private final Settings atStart;

  public EditedSettings(Project project) {
    this.project = project;
    this.atStart = Settings.read(project.folder());
  }

  @Override
  public Project get() {
    Settings now = Settings.read(project.folder());
    if (now.equals(atStart)) {
      return project;
    }
    if (!now.namesDatabaseOf(atStart)) {
      throw Problem.of(Problem.Category.SETTINGS, "the server is using another database or schema")
          .at(Place.of(Settings.FILE))
          .withHelp("start `consort serve` again")
          .exception();
    }
    Settings served = project.settings();
    return project.withSettings(now.with(served.database(), served.schema()));
  }
}
