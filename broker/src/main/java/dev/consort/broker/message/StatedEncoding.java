package dev.consort.broker.message;

import java.nio.charset.Charset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the carrier of a message says about its encoding, as HTTP's {@code charset} does. A byte
 * order mark outranks it.
 *
 * @param overrides whether it holds even for XML that declares another
 */
public record StatedEncoding(@Nullable Charset charset, boolean overrides) {
  public static final StatedEncoding NONE = new StatedEncoding(null, false);

  /** For a sender, who knows what it sends. */
  public static StatedEncoding overriding(Charset charset) {
    return new StatedEncoding(charset, true);
  }

  /** For a web server, which may give all of its files one label. */
  public static StatedEncoding unlessDeclared(Optional<Charset> charset) {
    return new StatedEncoding(charset.orElse(null), false);
  }
}
