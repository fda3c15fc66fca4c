package dev.consort.project.adoption;

import dev.consort.project.imports.ImportReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import of views took, and what it left out.
 *
 * @param remarks what the user should know of the whole
 */
public record AdoptionReport(List<Adopted> taken, List<LeftOut> leftOut, List<String> remarks) {
  /**
   * One file.
   *
   * @param kind such as {@code view} or {@code source}
   * @param verdict how it compares with its original, if it was compared
   */
  public record Adopted(
      String kind,
      String name,
      String origin,
      String path,
      ImportReport.Outcome outcome,
      List<String> notes,
      @Nullable Verdict verdict) {}

  /** Whether a view has the rows of its original, and the words for that. */
  public record Verdict(boolean isSame, String text) {}

  /** Something that was asked for, and why it was not written. */
  public record LeftOut(String origin, String reason, boolean wasNamed) {}

  /** Whether all that was named was taken, and nothing differs. */
  public boolean isClean() {
    return leftOut.stream().noneMatch(LeftOut::wasNamed)
        && taken.stream()
            .map(Adopted::verdict)
            .allMatch(verdict -> verdict == null || verdict.isSame());
  }
}
