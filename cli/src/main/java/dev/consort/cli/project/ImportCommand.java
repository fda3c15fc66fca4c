package dev.consort.cli.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.cli.Main;
import dev.consort.cli.Subcommand;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.Printable;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.adoption.Adoption;
import dev.consort.project.adoption.AdoptionReport;
import dev.consort.project.adoption.DbtManifest;
import dev.consort.project.imports.FileImport;
import dev.consort.project.imports.ImportReport;
import dev.consort.project.imports.ImportTarget;
import dev.consort.project.imports.ImportedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort import}. */
@Command(
    description =
        "Declare sources for data files, or take the views of a database or a dbt project.")
public final class ImportCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "DATA",
      description =
          "A file, a glob in quotes, a folder or a URL; a postgresql:// URL and any names in it; or dbt's manifest.json, with the URL of its database or the files of its sources.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--with",
      paramLabel = "OPTION=VALUE",
      description = "An option for every source, such as encoding=windows-1252.")
  Map<String, String> with = new LinkedHashMap<>();

  @Option(
      names = "--compare",
      description = "Build a database's views, and check each against its original.")
  boolean compares;

  @Override
  protected int run() throws IOException {
    List<String> urls = arguments.stream().filter(Adoption::isDatabase).toList();
    List<String> rest = arguments.stream().filter(each -> !urls.contains(each)).toList();
    List<String> manifests =
        rest.stream()
            .filter(each -> !each.contains("*") && !each.contains("://"))
            .filter(each -> DbtManifest.isOne(folder().resolve(each)))
            .toList();
    Optional<Path> manifest = manifests.stream().findFirst().map(folder()::resolve);
    List<String> data = rest.stream().filter(each -> !manifests.contains(each)).toList();
    if (urls.size() > 1 || manifests.size() > 1) {
      throw misuse("import one database or one manifest at a time");
    } else if (manifest.isPresent() && data.stream().anyMatch(each -> each.contains("://"))) {
      throw misuse("a manifest takes files, folders and a postgresql:// URL, and no other URL");
    } else if (compares && (urls.isEmpty() || manifest.isPresent())) {
      throw misuse("--compare is for the views of a postgresql:// URL");
    } else if (urls.isEmpty() && manifest.isEmpty()) {
      return importFiles();
    }
    AdoptionReport report;
    try (var progress = Progress.start(terminal(), "reading")) {
      var adoption =
          new Adoption(folder(), settings(), terminal().environment(), with, progress::now);
      report =
          manifest.isPresent()
              ? adoption.ofManifest(manifest.get(), String.join("", urls), data)
              : adoption.ofDatabase(urls.get(0), rest, compares);
    }
    new AdoptionText(terminal()).print(report);
    return report.isClean() && !report.taken().isEmpty() ? Main.SUCCESS : Main.FAILURE;
  }

  private int importFiles() throws IOException {
    var target = new ImportTarget(folder(), settings());
    try (var progress = Progress.start(terminal(), "reading")) {
      var files = new FileImport(target, with, progress::now);
      for (String argument : arguments) {
        files.add(argument);
      }
    }
    ImportReport report = target.report();
    print(report);
    if (!report.failures().isEmpty()) {
      terminal().flush();
      throw new ConsortException(report.failures().stream().map(RowsCommand::sayHow).toList());
    }
    return Main.SUCCESS;
  }

  private void print(ImportReport report) {
    if (!report.taken().isEmpty()) {
      try (RowWriter table =
          terminal()
              .rows(OutputFormat.TABLE, List.of("source", "from", "columns", "rows", "file"))) {
        for (ImportReport.Taken taken : report.taken()) {
          ImportedFile found = taken.relation();
          String file = taken.path() + " (" + taken.outcome().name().toLowerCase(Locale.ROOT) + ")";
          table.write(
              List.of(taken.name(), found.origin(), (long) found.columns(), found.rows(), file));
        }
      }
    }
    for (ImportReport.Taken taken : report.taken()) {
      taken
          .relation()
          .notes()
          .forEach(note -> terminal().println(Printable.escape(taken.name() + ": " + note)));
    }
    report.skipped().forEach(reason -> terminal().println(Printable.escape("left out " + reason)));
    if (report.taken().stream()
        .anyMatch(taken -> taken.outcome() != ImportReport.Outcome.UNCHANGED)) {
      terminal().println("run `consort sync` to load the rows");
    }
  }
}
