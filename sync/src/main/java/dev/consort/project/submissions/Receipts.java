package dev.consort.project.submissions;

import dev.consort.algebra.Digests;
import dev.consort.project.Report;
import dev.consort.project.Submission;
import dev.consort.project.Submission.Kind;
import dev.consort.project.Submission.Outcome;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.StoredForms;
import dev.consort.project.catalog.StoredJson;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the latest submissions. They commit with the changes, as one numbered entry of the
 * catalog per group, and are looked up in a copy that is read again if another writer has added
 * one.
 */
public final class Receipts {
  /** A longer report is kept without its unchanged relations. */
  private static final int MOST_RELATIONS = 20;

  private static final int DIGEST_LENGTH = 32;
  private static final String ENTRY = "receipts/";
  private static final String LAST = "state/receipts";

  private record Receipt(long number, Map<String, String> contentByName, Report report) {
    String json() {
      Object reported =
          StoredJson.object(
              "version",
              report.version(),
              "elapsedMillis",
              report.elapsedMillis(),
              "relations",
              report.relations().stream().map(StoredForms::of).toList(),
              "openConflicts",
              report.openConflicts());
      return StoredJson.write(
          StoredJson.object("number", number, "contentByName", contentByName, "report", reported));
    }

    static Receipt of(StoredJson json) {
      StoredJson report = json.get("report");
      return new Receipt(
          json.number("number"),
          json.get("contentByName").map(StoredJson::text),
          new Report(
              report.number("version"),
              report.number("elapsedMillis"),
              report.get("relations").list(StoredForms::report),
              report.number("openConflicts")));
    }
  }

  private final int mostGroups;
  private final int mostKeys;
  private final Deque<Receipt> receipts = new ArrayDeque<>();
  private final Map<String, Receipt> byName = new HashMap<>();
  private @Nullable Catalog checkedAgainst;
  private @Nullable Receipt uncommitted;
  private int evictions;

  public Receipts(int mostGroups, int mostKeys) {
    this.mostGroups = mostGroups;
    this.mostKeys = mostKeys;
  }

  /** Forgets a receipt whose transaction failed. */
  public void begin() {
    uncommitted = null;
  }

  /** What to answer if this key has been used. */
  public Optional<Outcome> find(Catalog catalog, Submission.Key key) {
    catchUp(catalog);
    String name = digest(key.name());
    return Optional.ofNullable(byName.get(name))
        .map(
            receipt -> {
              boolean isSame = digest(key.content()).equals(receipt.contentByName().get(name));
              return new Outcome(isSame ? Kind.REPEATED : Kind.KEY_REUSED, receipt.report());
            });
  }

  /** Adds a receipt to the transaction, and removes the oldest to make room. */
  public void record(Catalog catalog, List<Submission.Key> keys, Report report) {
    catchUp(catalog);
    Map<String, String> contents = new TreeMap<>();
    keys.forEach(key -> contents.put(digest(key.name()), digest(key.content())));
    Receipt added = new Receipt(last() + 1, contents, shortened(report));
    catalog.recordEntry(ENTRY + added.number(), added.json());
    catalog.recordEntry(LAST, String.valueOf(added.number()));
    int keysLeft = byName.size() + keys.size();
    evictions = 0;
    for (Receipt old : receipts) {
      if (receipts.size() - evictions < mostGroups && keysLeft <= mostKeys) {
        break;
      }
      catalog.recordEntry(ENTRY + old.number(), "");
      keysLeft -= old.contentByName().size();
      evictions++;
    }
    uncommitted = added;
  }

  /** Brings the copy in line with what was recorded, if anything was. */
  public void committed(Report report) {
    if (uncommitted != null) {
      for (; evictions > 0; evictions--) {
        receipts.remove().contentByName().keySet().forEach(byName::remove);
      }
      add(new Receipt(uncommitted.number(), uncommitted.contentByName(), shortened(report)));
    }
  }

  private void catchUp(Catalog catalog) {
    if (catalog.equals(checkedAgainst)) {
      return;
    }
    String stored = catalog.transaction().entry(LAST);
    if ((stored.isEmpty() ? 0 : Long.parseLong(stored)) != last()) {
      receipts.clear();
      byName.clear();
      catalog.transaction().entries(ENTRY).values().stream()
          .map(json -> StoredJson.read(json, Receipt::of))
          .sorted(Comparator.comparingLong(Receipt::number))
          .forEach(this::add);
    }
    checkedAgainst = catalog;
  }

  private void add(Receipt receipt) {
    receipts.add(receipt);
    receipt.contentByName().keySet().forEach(name -> byName.put(name, receipt));
  }

  private long last() {
    return receipts.isEmpty() ? 0 : receipts.getLast().number();
  }

  private static Report shortened(Report report) {
    boolean isShort = report.relations().size() <= MOST_RELATIONS;
    return new Report(
        report.version(),
        report.elapsedMillis(),
        isShort ? List.copyOf(report.relations()) : report.touched(),
        report.openConflicts());
  }

  private static String digest(String text) {
    return Digests.of(text).substring(0, DIGEST_LENGTH);
  }
}
