package dev.consort.formats;

/**
 * The one case in which quoted and unquoted TSV look alike, for the reader and writer to agree on.
 */
public final class TabbedLines {
  private TabbedLines() {}

  /** Whether a record has several lines, and each that is not blank has the tabs of a whole one. */
  public static boolean couldBeRecords(String record, int width) {
    return (record.indexOf('\n') >= 0 || record.indexOf('\r') >= 0)
        && record.lines().allMatch(line -> line.isBlank() || tabs(line) == width - 1);
  }

  private static long tabs(String line) {
    return line.chars().filter(character -> character == '\t').count();
  }
}
