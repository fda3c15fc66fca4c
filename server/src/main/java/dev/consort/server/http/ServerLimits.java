package dev.consort.server.http;

/**
 * How much the server takes on. Past the first it answers 413, and past the others 429.
 *
 * @param bodyBytes the largest body of a request
 * @param requests how many that write are worked on at once, and how many that read
 * @param streams how many event streams are open at once
 */
public record ServerLimits(int bodyBytes, int requests, int streams) {
  public static final ServerLimits DEFAULT = new ServerLimits(16 << 20, 256, 256);

  /** What the bodies of those under way may add up to. */
  long heldBytes() {
    return 8L * bodyBytes;
  }
}
