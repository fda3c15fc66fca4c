package dev.consort.broker.saxon;

import dev.consort.broker.message.Message;
import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.values.OutputMethod;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.XQueryCompiler;
import net.sf.saxon.s9api.XQueryExecutable;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XmlProcessingError;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.SequenceType;
import org.jspecify.annotations.Nullable;

/** Compiles queries, and hands them messages. Thread-safe. */
public final class SaxonEngine {

  private final Processor processor = Sandbox.processor();

  /** A query that is not valid XQuery. */
  public static final class InvalidQueryException extends Exception {
    private static final long serialVersionUID = 1;

    /** The line of the fault, or 0 if it is unknown. */
    public final int line;

    InvalidQueryException(String reason, int line) {
      super(reason);
      this.line = Math.max(0, line);
    }
  }

  /** A message as Saxon's tree, built when a query first asks for it. */
  public final class Input {
    private final Message message;
    private @Nullable XdmNode tree;

    private Input(Message message) {
      this.message = message;
    }

    XdmNode tree() throws SaxonApiException {
      if (tree == null) {
        tree = SaxonTrees.build(message, processor);
      }
      return tree;
    }
  }

  public Input input(Message message) {
    return new Input(message);
  }

  public SaxonQuery compile(String query) throws InvalidQueryException {
    XQueryExecutable asWritten = executable(query);
    var declared =
        asWritten.getUnderlyingCompiledQuery().getExecutable().getPrimarySerializationProperties();
    String name = Objects.requireNonNullElse(declared.getProperty("method"), "xml");
    OutputMethod method =
        OutputMethod.named(name)
            .orElseThrow(() -> new InvalidQueryException(OutputMethod.refusal(name), 0));
    for (String rewritten : Envelopes.rewritings(query)) {
      XQueryExecutable enveloped = executableIfValid(rewritten);
      if (enveloped != null) {
        return new SaxonQuery(enveloped, true, method, processor);
      }
    }
    return new SaxonQuery(asWritten, false, method, processor);
  }

  private @Nullable XQueryExecutable executableIfValid(String query) {
    try {
      return executable(query);
    } catch (InvalidQueryException invalid) {
      return null;
    }
  }

  private XQueryExecutable executable(String query) throws InvalidQueryException {
    List<XmlProcessingError> errors = new ArrayList<>();
    try {
      XQueryCompiler compiler = processor.newXQueryCompiler();
      compiler.setErrorReporter(errors::add);
      compiler.declareNamespace("output", OutputMethod.NAMESPACE);
      compiler.setBaseURI(URI.create("consort:/subscription"));
      if (!Pattern.compile("declare\\s+variable\\s+\\$doc(?![\\w.-])").matcher(query).find()) {
        compiler
            .getUnderlyingStaticContext()
            .declareGlobalVariable(
                NamespaceUri.NULL.qName(ParsedQuery.MESSAGE_VARIABLE),
                SequenceType.SINGLE_NODE,
                null,
                true);
      }
      return compiler.compile(query);
    } catch (SaxonApiException | XPathException invalid) {
      XmlProcessingError first =
          errors.stream().filter(error -> !error.isWarning()).findFirst().orElse(null);
      if (first == null || first.getLocation() == null) {
        throw new InvalidQueryException(String.valueOf(invalid.getMessage()), 0);
      }
      throw new InvalidQueryException(
          first.getMessage().strip(), first.getLocation().getLineNumber());
    } catch (RuntimeException fault) {
      throw new InvalidQueryException("Saxon failed: " + fault, 0);
    } catch (StackOverflowError tooDeep) {
      throw new InvalidQueryException("the query nests too deep", 0);
    }
  }
}
