package dev.consort.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.formats.FormatException.Kind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.eclipse.rdf4j.model.BNode;
import org.eclipse.rdf4j.model.Literal;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.base.AbstractValueFactory;
import org.eclipse.rdf4j.rio.RDFParseException;
import org.eclipse.rdf4j.rio.RDFParser;
import org.eclipse.rdf4j.rio.helpers.AbstractRDFHandler;
import org.eclipse.rdf4j.rio.helpers.BasicParserSettings;
import org.eclipse.rdf4j.rio.helpers.XMLParserSettings;
import org.eclipse.rdf4j.rio.ntriples.NTriplesParser;
import org.eclipse.rdf4j.rio.rdfxml.RDFXMLParser;
import org.eclipse.rdf4j.rio.turtle.TurtleParser;
import org.jspecify.annotations.Nullable;

/** Runs one of RDF4J's parsers over a file, and spells its triples as cells. */
final class RdfParsing {
  /** A subject, predicate, object, datatype and language. Only a literal has a datatype. */
  record Triple(List<@Nullable String> cells, long line) {}

  private final Input input;
  private final Format format;
  private final @Nullable Charset encoding;

  /** A blank node belongs to its file, so its label starts with a hash of the file's name. */
  private final String blankPrefix;

  private final RdfXmlGuard guard = new RdfXmlGuard();
  private long line = 1;
  private boolean hasTriples;

  RdfParsing(Input input, Format format, @Nullable Charset encoding) {
    this.input = input;
    this.format = format;
    this.encoding = encoding;
    long hash = UUID.nameUUIDFromBytes(input.name().getBytes(UTF_8)).getMostSignificantBits();
    blankPrefix = "_:" + Long.toUnsignedString(hash, 36) + "-";
  }

  void run(Consumer<Triple> triples) {
    try {
      if (format == Format.RDFXML) {
        RDFParser parser = prepare(new RDFXMLParser(), triples);
        parser.set(XMLParserSettings.CUSTOM_XML_READER, guard.attach());
        try (InputStream bytes = input.open()) {
          parser.parse(bytes, base());
        }
      } else {
        var parser = format == Format.TURTLE ? new TurtleParser() : new NTriplesParser();
        try (Reader text = new BufferedReader(DecodedText.open(input, encoding).characters())) {
          prepare(parser, triples).parse(text, base());
        }
        if (!hasTriples) {
          throw new FormatException("the file has no triples", input.name(), null);
        }
      }
    } catch (IOException failure) {
      throw FormatException.unreadable(input.name(), line(), failure);
    } catch (RDFParseException invalid) {
      line = Math.max(line, invalid.getLineNumber());
      throw invalid(String.valueOf(invalid.getMessage()).replaceFirst(" \\[line \\d+.*]$", ""));
    } catch (FormatException | CancellationException understood) {
      throw understood;
    } catch (RuntimeException unforeseen) {
      // The parsers index past the end of some lines that are cut short.
      throw invalid("this is not a whole statement");
    } catch (StackOverflowError deep) {
      throw invalid("it nests too deeply");
    }
  }

  private RDFParser prepare(RDFParser parser, Consumer<Triple> triples) {
    return parser
        .setValueFactory(new NumberingFactory())
        .set(BasicParserSettings.PRESERVE_BNODE_IDS, true)
        .set(BasicParserSettings.PROCESS_ENCODED_RDF_STAR, false)
        // This makes a bad escape an error. With no handlers, a literal's value is not judged.
        .set(BasicParserSettings.VERIFY_DATATYPE_VALUES, true)
        .set(BasicParserSettings.DATATYPE_HANDLERS, List.of())
        .set(BasicParserSettings.NAMESPACES, Set.of())
        .setParseLocationListener((number, column) -> line = Math.max(line, number))
        .setRDFHandler(
            new AbstractRDFHandler() {
              @Override
              public void handleStatement(Statement statement) {
                hasTriples = true;
                triples.accept(triple(statement));
              }
            });
  }

  private Triple triple(Statement statement) {
    Literal literal = statement.getObject() instanceof Literal object ? object : null;
    return new Triple(
        Arrays.asList(
            text(statement.getSubject()),
            text(statement.getPredicate()),
            text(statement.getObject()),
            literal == null ? null : literal.getDatatype().stringValue(),
            literal == null ? null : literal.getLanguage().orElse(null)),
        line());
  }

  private String text(Value term) {
    if (term.isTriple()) {
      throw invalid("a triple within a triple is not supported");
    }
    String text = term.stringValue();
    if (text.indexOf(0) >= 0) {
      throw invalid("the text is not in the file's encoding, or it holds a zero byte");
    }
    return term.isBNode() ? blankPrefix + text : text;
  }

  /** What a relative IRI starts from. It must not depend on where the project lies. */
  private String base() {
    String name = input.name();
    return Download.isUrl(name)
        ? name.replace(" ", "%20")
        : "file:/" + URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("%2F", "/");
  }

  private long line() {
    return Math.max(line, guard.line());
  }

  private FormatException invalid(String reason) {
    return new FormatException(
            "cannot read this as " + format + ": " + reason,
            input.name(),
            line(),
            0,
            hasTriples ? null : "the option `format` may be \"ntriples\", \"turtle\" or \"rdfxml\"")
        .as(hasTriples ? Kind.OTHER : Kind.NEEDS_OPTION);
  }

  /** Gives unnamed nodes the same labels on every reading. No written label starts with a dash. */
  private static final class NumberingFactory extends AbstractValueFactory {
    private long count;

    @Override
    public BNode createBNode() {
      return createBNode("-" + ++count);
    }
  }
}
