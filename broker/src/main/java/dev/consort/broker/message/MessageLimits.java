package dev.consort.broker.message;

/**
 * How large a message may be.
 *
 * @param characters its names, values and text, after entities are expanded
 * @param depth how deep its elements may nest
 * @param entityExpansions how many references to declared entities it may expand
 */
public record MessageLimits(long characters, int depth, int entityExpansions) {
  public static final MessageLimits DEFAULT = new MessageLimits(64L << 20, 1000, 100_000);

  /** Offsets into a message are 32 bits wide. */
  public static final long MOST_CHARACTERS = 1L << 30;

  public MessageLimits {
    if (characters < 1 || characters > MOST_CHARACTERS || depth < 1 || entityExpansions < 1) {
      throw new IllegalArgumentException(
          "limits must be positive, and a message at most " + MOST_CHARACTERS + " characters");
    }
  }

  public MessageLimits withCharacters(long most) {
    return new MessageLimits(most, depth, entityExpansions);
  }
}
