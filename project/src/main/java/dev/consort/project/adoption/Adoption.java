package dev.consort.project.adoption;

import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.project.adoption.Candidate.Kind;
import dev.consort.project.adoption.DatabaseObjects.Stored;
import dev.consort.project.folder.Settings;
import dev.consort.project.imports.ImportReport;
import dev.consort.project.imports.ImportTarget;
import dev.consort.project.sources.DatabaseSecrets;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.ProgramText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One import of a database's views or of a dbt project, into a project's folder. */
public final class Adoption {
  private final ImportTarget target;
  private final Settings settings;
  private final Map<String, String> environment;
  private final Map<String, String> options;
  private final Consumer<String> progress;
  private final RelationNames names;
  private final List<String> remarks = new ArrayList<>();

  /** The options are those of a source from a table, and hold for each. */
  public Adoption(
      Path folder,
      Settings settings,
      Map<String, String> environment,
      Map<String, String> options,
      Consumer<String> progress) {
    this.target = new ImportTarget(folder, settings);
    this.settings = settings;
    this.environment = environment;
    this.options = options;
    this.progress = progress;
    this.names = new RelationNames(target);
  }

  public static boolean isDatabase(String argument) {
    return PostgresUrl.isOne(argument);
  }

  /**
   * Imports the views and tables that have some names, or all views.
   *
   * @param patterns names with or without a schema, in which {@code *} stands for anything
   */
  public AdoptionReport ofDatabase(String url, List<String> patterns, boolean compares)
      throws IOException {
    try (var database = new OriginalDatabase(url, environment)) {
      var objects = new DatabaseObjects(database);
      String with = sourceOptions(url, options);
      List<Stored> asked = new ArrayList<>(matching(objects, patterns));
      Sifted all = sift(objects, with, asked);
      // Without what is left out, the sources may need fewer columns.
      Sifted rest =
          asked.removeIf(each -> !all.kept().containsKey(each.identity()))
              ? sift(objects, with, asked)
              : all;
      List<AdoptionReport.Adopted> written = write(rest, compares ? compare(rest) : Map.of());
      return report(written, all.leftOut(!patterns.isEmpty()));
    }
  }

  /**
   * The URL is that of the database with dbt's sources. If it is empty, the project's own is.
   *
   * @param data files, globs and folders that stand in for tables. If there are any, the options
   *     are theirs
   */
  public AdoptionReport ofManifest(Path file, String url, List<String> data) throws IOException {
    DbtManifest manifest = DbtManifest.read(file);
    var files = new DbtDataFiles(manifest, target.project(), data, options);
    files
        .unused()
        .forEach(
            location ->
                remarks.add(
                    "left out "
                        + location
                        + ": it is not named after exactly one of dbt's sources"));
    Map<String, String> ofTables = data.isEmpty() ? options : Map.of();
    String given = url.isEmpty() && isDatabase(settings.database()) ? settings.database() : url;
    try (OriginalDatabase database =
        given.isEmpty() ? null : new OriginalDatabase(given, environment)) {
      DatabaseCandidates tables =
          database == null
              ? null
              : new DatabaseCandidates(
                  new DatabaseObjects(database), target, names, sourceOptions(given, ofTables));
      var dbt = new DbtCandidates(manifest, target.project(), names, tables, files);
      List<Candidate> candidates = new ArrayList<>(tables == null ? List.of() : tables.finish());
      candidates.addAll(dbt.candidates());
      Sifted sifted = sift(candidates, dbt.wanted(), tables);
      return report(write(sifted, Map.of()), sifted.leftOut(false));
    }
  }

  /** The {@code with} of each source, or the empty text. */
  private String sourceOptions(String url, Map<String, String> given) {
    String bare = DatabaseSecrets.withoutPasswords(url);
    Map<String, String> all = new LinkedHashMap<>();
    if (!bare.equals(DatabaseSecrets.withoutPasswords(settings.database()))) {
      all.put("database", bare);
      if (!bare.equals(url)) {
        remarks.add(
            "the password is not written down: give it to `consort sync` in PGPASSWORD or ~/.pgpass");
      }
    }
    given.forEach((name, value) -> all.put(name, DatabaseSecrets.withoutPasswords(value)));
    String written =
        all.entrySet().stream()
            .map(option -> option.getKey() + " = " + ExpressionText.literal(option.getValue()))
            .collect(Collectors.joining(", ", " with (", ")"));
    String text = all.isEmpty() ? "" : written;
    // A wrong option would otherwise be every source's reason to be left out.
    compile(List.of(new ProgramFile("--with", "source t(n: int) from table \"t\"" + text + ".")));
    return text;
  }

  private static List<Stored> matching(DatabaseObjects objects, List<String> patterns) {
    Collection<Stored> all = objects.relations().values();
    if (patterns.isEmpty()) {
      List<Stored> views =
          all.stream().filter(each -> each.isView() && !each.isInExtension()).toList();
      if (views.isEmpty()) {
        throw Problem.of(Problem.Category.INPUT, "this database has no views")
            .withHelp("name tables after the URL to get a source for each, or '*' for all")
            .exception();
      }
      return views;
    }
    Set<Stored> found = new LinkedHashSet<>();
    for (String pattern : patterns) {
      Pattern form =
          Pattern.compile(
              "(?iu)" + Pattern.quote(pattern.replace("\"", "")).replace("*", "\\E.*\\Q"));
      List<Stored> some =
          all.stream()
              .filter(
                  each ->
                      form.matcher(each.name()).matches()
                          || form.matcher(String.join(".", each.parts())).matches())
              .toList();
      if (some.isEmpty()) {
        throw Problem.of(
                Problem.Category.NAME, "the database has no view or table `" + pattern + "`")
            .withHelp(Spelling.didYouMean(pattern, all.stream().map(Stored::name).toList()))
            .exception();
      }
      found.addAll(some);
    }
    return List.copyOf(found);
  }

  private Sifted sift(DatabaseObjects objects, String with, List<Stored> asked) {
    progress.accept("reading the definitions");
    var found = new DatabaseCandidates(objects, target, names, with);
    asked.forEach(found::add);
    return sift(found.finish(), asked.stream().map(Stored::identity).toList(), found);
  }

  private Sifted sift(
      List<Candidate> proposed, Collection<String> wanted, @Nullable DatabaseCandidates tables) {
    progress.accept("compiling");
    var sifting = new Sifting(proposed.stream().map(this::asEdited).toList());
    Program program = sifting.until(this::compile);
    Map<String, Candidate> fresh =
        proposed.stream().collect(Collectors.toMap(Candidate::identity, each -> each));
    return new Sifted(fresh, wanted, sifting.kept(), sifting.reasons(), program, tables);
  }

  private List<AdoptionReport.Adopted> write(
      Sifted sifted, Map<String, AdoptionReport.Verdict> verdicts) throws IOException {
    Set<String> ordering = TextOrder.in(sifted.program());
    DatabaseCandidates tables = sifted.tables();
    List<AdoptionReport.Adopted> written = new ArrayList<>();
    for (Candidate each : sifted.taken()) {
      List<String> notes = new ArrayList<>(each.notes());
      if (tables != null && ordering.contains(each.name())) {
        tables
            .used()
            .collation(sifted.under(List.of(each.identity())))
            .ifPresent(
                collation ->
                    notes.add(
                        "it orders text, which goes by code point here and by "
                            + collation
                            + " in the database"));
      }
      written.add(write(each, notes, verdicts.get(each.identity())));
    }
    return written;
  }

  private AdoptionReport report(
      List<AdoptionReport.Adopted> written, List<AdoptionReport.LeftOut> leftOut) {
    return new AdoptionReport(written, leftOut, written.isEmpty() ? List.of() : remarks);
  }

  /** What the user has made of an earlier import stands in for the candidate. */
  private Candidate asEdited(Candidate fresh) {
    return target
        .earlier(fresh.identity())
        .filter(ImportTarget.Earlier::isEdited)
        .map(
            earlier -> {
              String name = names.of(fresh.identity(), fresh.kind());

              Kind kind =
                  earlier.file().path().endsWith(".dl")
                      ? Kind.SOURCE
                      : fresh.kind() == Kind.SOURCE ? Kind.VIEW : fresh.kind();
              return Candidate.of(
                  kind,
                  fresh.identity(),
                  fresh.origin(),
                  name,
                  earlier.file().text(),
                  fresh.needs());
            })
        .orElse(fresh);
  }

  private Program compile(List<ProgramFile> files) {
    return Compiler.compile(ProgramText.read(target.project(), settings).withFiles(files))
        .program();
  }

  /** A view is compared as the user has edited it, but over sources that fit their tables. */
  private Map<String, AdoptionReport.Verdict> compare(Sifted sifted) throws IOException {
    DatabaseCandidates tables = Objects.requireNonNull(sifted.tables());
    List<Candidate> taken =
        sifted.taken().stream()
            .map(
                each ->
                    each.kind() == Kind.SOURCE
                        ? sifted.fresh().getOrDefault(each.identity(), each)
                        : each)
            .toList();
    OriginalDatabase database = tables.objects().database();
    database.rows(
        "SELECT set_config('search_path', "
            + SqlSpelling.string(tables.objects().searchPath())
            + ", true)");
    return new ViewComparison(database, tables.originals(), progress).of(taken, settings);
  }

  private AdoptionReport.Adopted write(
      Candidate candidate, List<String> notes, AdoptionReport.@Nullable Verdict verdict)
      throws IOException {
    Optional<ImportTarget.Earlier> earlier = target.earlier(candidate.identity());
    String path = earlier.map(file -> file.file().path()).orElse(candidate.path());
    String extras = String.join("", candidate.extras().values());
    ImportReport.Outcome outcome =
        earlier.filter(ImportTarget.Earlier::isEdited).isPresent()
            ? ImportReport.Outcome.EDITED
            : target.save(
                candidate.identity(),
                path,
                "\n" + candidate.text() + (extras.isEmpty() ? "" : "\n" + extras));
    String kind = candidate.kind().name().toLowerCase(Locale.ROOT);
    return new AdoptionReport.Adopted(
        kind, candidate.name(), candidate.origin(), path, outcome, notes, verdict);
  }
}
