package dev.consort.project.curation;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Attribution;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.Decision;
import dev.consort.project.RecordedDecision;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.StoredJson;
import dev.consort.project.folder.Draft;
import dev.consort.project.folder.Glob;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import dev.consort.project.sync.Values;
import dev.consort.rules.CurationText;
import dev.consort.rules.ParsedRow;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Keeps {@code curation.dl} in step with the database. A file and a database cannot commit
 * together, so the decisions are first noted in a journal, with the digest of the program that has
 * them. The file is edited once the database holds that program: by the same command or, if it was
 * killed, by the next.
 */
public final class CurationFile {
  public static final String NAME = RecordedDecision.FILE;

  private record Journal(String programDigest, List<Decision> decisions) {
    String json() {
      return StoredJson.write(
          StoredJson.object(
              "programDigest",
              programDigest,
              "decisions",
              decisions.stream().map(Journal::object).toList()));
    }

    static Journal of(StoredJson json) {
      return new Journal(json.text("programDigest"), json.get("decisions").list(Journal::decision));
    }

    private static Map<String, Object> object(Decision decision) {
      Attribution by = decision.attribution();
      return StoredJson.object(
          "verdict",
          decision.verdict().name(),
          "row",
          decision.row(),
          "author",
          by.author(),
          "time",
          by.time(),
          "reason",
          by.reason());
    }

    private static Decision decision(StoredJson json) {
      return new Decision(
          Decision.Verdict.valueOf(json.text("verdict")),
          json.text("row"),
          json.has("author")
              ? new Attribution(json.text("author"), json.text("time"), json.text("reason"))
              : Attribution.NONE);
    }
  }

  private final Path folder;
  private final Path journal;
  private final Path lock;

  public CurationFile(Path folder) {
    this.folder = folder;
    this.journal = folder.resolve(".consort").resolve("curation.journal");
    this.lock = journal.resolveSibling("curation.lock");
  }

  /** What these decisions do to those that were last synced, and to those in the file on disk. */
  public CurationEdit edit(
      Catalog catalog, Settings settings, List<Decision> decisions, Attribution ofWrite) {
    if (settings.exclude().stream().anyMatch(pattern -> new Glob(pattern).matches(NAME))) {
      throw Problem.of(
              Problem.Category.SETTINGS,
              "`exclude` leaves out " + NAME + ", where decisions are kept")
          .at(Place.of(Settings.FILE))
          .exception();
    }
    List<ProgramFile> files = new ArrayList<>(catalog.requireVersion().files());
    ProgramFile onDisk = new ProgramFile(NAME, textOnDisk());
    if (!files.contains(onDisk)) {
      files.add(0, onDisk);
    }
    return new CurationEdit(
        decisions, ofWrite, new RecordedDecisions(files, catalog.program()), catalog.program());
  }

  /** The files as last synced, with this edit and no other. */
  public List<ProgramFile> decided(Catalog catalog, CurationEdit edit) {
    Map<String, ProgramFile> files = new TreeMap<>();
    catalog.files().forEach(file -> files.put(file.path(), file));
    String synced = files.containsKey(NAME) ? files.get(NAME).text() : "";
    String edited =
        new CurationText(new ProgramFile(NAME, synced))
            .with(statements(edit.decisions(), catalog.program()));
    if (!edited.equals(synced)) {
      files.put(NAME, new ProgramFile(NAME, edited));
    }
    return List.copyOf(files.values());
  }

  /**
   * Applies the decisions in these files. If they are refused, the error quotes each line that was
   * never written, in place of pointing at it.
   */
  public <T> T trying(List<ProgramFile> files, Supplier<T> decisions) {
    try {
      return decisions.get();
    } catch (ConsortException refused) {
      List<String> tried =
          files.stream()
              .filter(file -> file.path().equals(NAME))
              .flatMap(file -> file.text().lines())
              .toList();
      List<String> written = textOnDisk().lines().toList();
      throw new ConsortException(
          refused.problems().stream().map(problem -> quoting(problem, tried, written)).toList(),
          refused);
    }
  }

  private static Problem quoting(Problem problem, List<String> tried, List<String> written) {
    Set<String> unwritten = new LinkedHashSet<>();
    Problem told =
        problem.mapPlaces(
            place -> {
              if (!place.file().equals(NAME) || place.line() < 1 || place.line() > tried.size()) {
                return place;
              }
              String text = tried.get((int) place.line() - 1);
              int line = written.indexOf(text) + 1;
              if (line == 0) {
                unwritten.add(text);
                return Place.NOWHERE;
              }
              return new Place(NAME, line, place.column(), place.length());
            });
    for (String text : unwritten) {
      told = told.withNote("in " + text);
    }
    return told;
  }

  /** To be called just before the database commits the program with this digest. */
  public void promise(String programDigest, Program program, List<Decision> decisions) {
    Path file = folder.resolve(NAME);
    if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      throw Problem.of(Problem.Category.INPUT, "cannot write the decision: permission denied")
          .at(Place.of(NAME))
          .exception();
    }
    try {
      Draft.replace(journal, new Journal(programDigest, decisions).json());
      // Writing the file's draft now finds a full disk in time, and holds the space.
      new Draft(realFile()).write(edited(decisions, program));
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  /**
   * Edits the file if the database has committed what the journal promises. Readers do so too, and
   * take turns with writers, so that none acts on a journal that has since been replaced.
   */
  public void keepPromise(Catalog catalog) {
    if (!Files.exists(journal)) {
      return;
    }
    // A file's lock keeps out other processes, but not this one.
    synchronized (CurationFile.class) {
      try {
        if (keptBy(catalog).isPresent()) {
          editInTurn(catalog);
        }
      } catch (IOException e) {
        throw failure(folder.resolve(NAME), e);
      }
    }
  }

  private void editInTurn(Catalog catalog) throws IOException {
    try (FileChannel turn =
            FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock unused = turn.lock()) {
      Optional<Journal> promised = keptBy(catalog);
      if (promised.isPresent()) {
        Draft.replace(realFile(), edited(promised.get().decisions(), catalog.program()));
        Files.deleteIfExists(journal);
      }
    }
  }

  /** The journal, if there is one and this version of the database holds its program. */
  private Optional<Journal> keptBy(Catalog catalog) throws IOException {
    try {
      return Optional.of(StoredJson.read(Files.readString(journal), Journal::of))
          .filter(promised -> promised.programDigest().equals(catalog.state().programDigest()));
    } catch (NoSuchFileException keptByAnother) {
      return Optional.empty();
    }
  }

  /** For a writer, who knows that no other command is about to commit the journal's program. */
  public void discardPromise() {
    try {
      if (Files.deleteIfExists(journal)) {
        new Draft(realFile()).close();
      }
    } catch (IOException e) {
      throw failure(journal, e);
    }
  }

  /** The file as it is on disk, with these decisions. */
  private String edited(List<Decision> decisions, Program program) throws IOException {
    Path file = folder.resolve(NAME);
    String edited = onDisk().with(statements(decisions, program));
    boolean hasWindowsLines =
        Files.exists(file) && Files.readString(file, StandardCharsets.ISO_8859_1).contains("\r\n");
    return hasWindowsLines ? edited.replace("\n", "\r\n") : edited;
  }

  /** A link stays a link. */
  private Path realFile() throws IOException {
    Path file = folder.resolve(NAME);
    return Files.exists(file) ? file.toRealPath() : file;
  }

  private CurationText onDisk() {
    return new CurationText(new ProgramFile(NAME, textOnDisk()));
  }

  private String textOnDisk() {
    return Files.exists(folder.resolve(NAME)) ? ProgramFolder.text(folder, NAME) : "";
  }

  private static Map<ParsedRow, String> statements(List<Decision> decisions, Program program) {
    Map<ParsedRow, String> statements = new LinkedHashMap<>();
    for (Decision decision : decisions) {
      ParsedRow row =
          decision.verdict() == Decision.Verdict.ACCEPT
              ? ParsedRow.fact(decision.row(), program.relations())
              : ParsedRow.pattern(decision.row(), program.relations());
      statements.put(
          row,
          decision.verdict() == Decision.Verdict.FORGET
              ? ""
              : decision.verdict().word()
                  + " "
                  + Values.pattern(row.relation(), RecordedDecisions.pattern(row, Place.NOWHERE))
                  + decision.attribution().written()
                  + ".");
    }
    return statements;
  }

  private static ConsortException failure(Path file, IOException cause) {
    return new ConsortException(
        List.of(
            Problem.of(Problem.Category.INPUT, "cannot keep " + NAME + " in step: " + cause)
                .at(Place.of(file.toString()))),
        cause);
  }
}
