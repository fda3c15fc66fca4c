package dev.consort.project.history;

/** The numbers that each write needs, as one entry that engines read with the state. */
final class HistoryHead {
  static final String KEY = "state/history";

  /** Every version from this one on is kept. */
  long oldest;

  /** When the version after the oldest was made. */
  long supersededAt;

  /** Links that lead to this version or to earlier ones have left the catalog. */
  long folded;

  long latest;
  long latestSecond;
  long bytes;
  long recentBytes;
  long lastSerial;
  long tags;

  /** For a history that begins with this version. */
  static HistoryHead startingAt(long version, long second) {
    HistoryHead head = new HistoryHead();
    head.oldest = version;
    head.folded = version;
    head.latest = version;
    head.latestSecond = second;
    return head;
  }

  static HistoryHead parse(String text) {
    long[] numbers = new long[9];
    for (int each = 0, start = 0; each < numbers.length; each++) {
      int end = text.indexOf(' ', start);
      numbers[each] = Long.parseLong(text, start, end, 10);
      start = end + 1;
    }
    HistoryHead head = startingAt(numbers[0], numbers[4]);
    head.supersededAt = numbers[1];
    head.folded = numbers[2];
    head.latest = numbers[3];
    head.bytes = numbers[5];
    head.recentBytes = numbers[6];
    head.lastSerial = numbers[7];
    head.tags = numbers[8];
    return head;
  }

  String text() {
    StringBuilder text = new StringBuilder(80);
    for (long number :
        new long[] {
          oldest, supersededAt, folded, latest, latestSecond, bytes, recentBytes, lastSerial, tags
        }) {
      text.append(number).append(' ');
    }
    return text.toString();
  }
}
