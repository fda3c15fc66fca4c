package dev.consort.server.routing;

import dev.consort.algebra.errors.Problem;
import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.StatedEncoding;
import dev.consort.broker.split.SplitPath;
import dev.consort.broker.split.Splitter;
import dev.consort.formats.Printable;
import dev.consort.server.http.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.eclipse.jetty.http.MimeTypes;
import org.jspecify.annotations.Nullable;

/** Reads the body of {@code POST /messages}: perhaps gzipped, and perhaps a feed to be split. */
final class PostedMessages {
  private static final int MOST_ITEMS = 10_000;

  /** Items that nest are each held whole, so together they can be larger than their feed. */
  private static final long MOST_CHARACTERS = 64L << 20;

  private PostedMessages() {}

  /** The XML's bytes. Unzipped, they are held to the limit on any body. */
  static byte[] unzipped(byte[] body, @Nullable String contentEncoding, int mostBytes) {
    String coding =
        Objects.requireNonNullElse(contentEncoding, "identity").strip().toLowerCase(Locale.ROOT);
    if (!List.of("identity", "gzip", "x-gzip").contains(coding)) {
      String fault = "the Content-Encoding may be gzip, and not " + Printable.excerpt(coding);
      throw new Refusal(415, Problem.of(Problem.Category.UNSUPPORTED, fault));
    }
    if (coding.equals("identity")
        && !(body.length > 1 && body[0] == 0x1f && body[1] == (byte) 0x8b)) {
      return body;
    }
    try (var in = new GZIPInputStream(new ByteArrayInputStream(body))) {
      byte[] xml = in.readNBytes(mostBytes);
      if (in.read() >= 0) {
        throw tooLarge("unzipped, the body is larger than " + mostBytes + " bytes");
      }
      return xml;
    } catch (IOException damaged) {
      throw Refusal.badRequest(
          "the body is not whole gzip: "
              + Objects.requireNonNullElse(damaged.getMessage(), "it ends too soon"));
    }
  }

  /** The one message, or with a path the elements that it selects. */
  static List<Message> read(byte[] xml, @Nullable String contentType, @Nullable String split) {
    var in = new ByteArrayInputStream(xml);
    try {
      if (split == null) {
        return List.of(Language.PARSER.parse(in, encoding(contentType)));
      }
      try (var splitter =
          new Splitter(in, encoding(contentType), path(split), Language.PARSER, false)) {
        return all(splitter);
      }
    } catch (MessageException malformed) {
      Problem problem = Language.problem(malformed);
      Charset stated = encoding(contentType).charset();
      throw (stated == null
              ? problem
              : problem.withHelp("it was read as " + stated + ", the charset in its Content-Type"))
          .exception();
    }
  }

  private static List<Message> all(Splitter splitter) throws MessageException {
    List<Message> items = new ArrayList<>();
    long characters = 0;
    for (Message item = splitter.next(); item != null; item = splitter.next()) {
      items.add(item);
      characters += item.characters();
      if (items.size() > MOST_ITEMS || characters > MOST_CHARACTERS) {
        throw tooLarge(
            "`split` selects more than %d elements or %d characters"
                .formatted(MOST_ITEMS, MOST_CHARACTERS));
      }
    }
    return items;
  }

  private static SplitPath path(String text) {
    try {
      return new SplitPath(text);
    } catch (IllegalArgumentException invalid) {
      throw Refusal.badRequest("`split`: " + invalid.getMessage());
    }
  }

  /** A charset in the request overrides the one that the XML declares, as RFC 7303 has it. */
  private static StatedEncoding encoding(@Nullable String contentType) {
    String charset = contentType == null ? null : MimeTypes.getCharsetFromContentType(contentType);
    try {
      return charset == null
          ? StatedEncoding.NONE
          : StatedEncoding.overriding(Charset.forName(charset));
    } catch (IllegalArgumentException unknown) {
      throw Refusal.badRequest(
          "the charset in the Content-Type is unknown: " + Printable.excerpt(charset));
    }
  }

  private static Refusal tooLarge(String message) {
    return new Refusal(413, Problem.of(Problem.Category.LIMIT, message));
  }
}
