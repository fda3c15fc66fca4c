package dev.consort.broker.split;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageParser;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import dev.consort.broker.message.StatedEncoding;
import dev.consort.broker.message.XmlCursor;
import dev.consort.broker.paths.LazyDfa;
import dev.consort.broker.paths.PathAutomaton;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.values.DynamicException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the elements that a path selects, each as a message of its own, holding one at a time. They
 * come in the order of their start tags, so one inside another comes after it.
 */
public final class Splitter implements AutoCloseable {
  private final SplitPath path;
  private final XmlCursor cursor;
  private final LazyDfa dfa;
  private final PathState target;
  private final Extractor extractor = new Extractor();
  private final Extractor.Extraction filter;

  /** The automaton's state at each open element, by depth. */
  private final List<LazyDfa.State> states = new ArrayList<>();

  /** The outermost match that was last read, its depth in the file, and the next node to try. */
  private @Nullable Message outer;

  private int outerDepth;
  private int nextInside;
  private boolean foundAny;
  private boolean failed;
  private final Set<String> firstPaths = new LinkedHashSet<>();
  private String rootName = "";
  private boolean rootMayHoldRows;

  /** The caller closes the input. Lines cost a little, and let errors name an inner element's. */
  public Splitter(InputStream input, SplitPath path, MessageParser parser, boolean recordLines)
      throws MessageException {
    this(input, StatedEncoding.NONE, path, parser, recordLines);
  }

  public Splitter(
      InputStream input,
      StatedEncoding stated,
      SplitPath path,
      MessageParser parser,
      boolean recordLines)
      throws MessageException {
    this.path = path;
    PathAutomaton automaton = new PathAutomaton();
    PathState state = automaton.root();
    for (PathStep step : path.steps) {
      state = automaton.acquire(state, step);
    }
    target = state;
    dfa = new LazyDfa(automaton);
    states.add(dfa.start());
    filter = path.prepareFilter(extractor);
    cursor = parser.open(input, stated, recordLines);
  }

  /**
   * The next message, or null at the end. After an exception the caller may ask again: an element
   * past a limit is skipped, and malformed XML ends the input. A file in which the path finds
   * nothing is an error, unless its root is empty and is where the path starts.
   */
  public @Nullable Message next() throws MessageException {
    try {
      for (Message message = nextMatch(); message != null; message = nextMatch()) {
        if (path.predicates.isEmpty() || !filter.from(extractor.open(message)).isEmpty()) {
          return message;
        }
      }
    } catch (DynamicException error) {
      throw new MessageException(path + ": " + error.reason(), cursor.line(), 0);
    } catch (MessageException error) {
      failed = true;
      throw error;
    }
    if (!foundAny
        && !failed
        && !(rootMayHoldRows && firstPaths.isEmpty() && !cursor.passedText())) {
      failed = true;
      String content = firstPaths.isEmpty() ? "only /" + rootName : String.join(", ", firstPaths);
      throw new MessageException("no element matches " + path + "; the file has " + content, 0, 0);
    }
    return null;
  }

  private @Nullable Message nextMatch() throws MessageException {
    while (outer != null && nextInside < outer.size()) {
      int node = nextInside++;
      if (outer.kind(node) == NodeKind.ELEMENT
          && enter(outerDepth + outer.depth(node) - 1, outer.name(node))) {
        return outer.subtree(node);
      }
    }
    outer = null;
    while (cursor.nextElement()) {
      if (enter(cursor.depth(), cursor.name())) {
        foundAny = true;
        outerDepth = cursor.depth();
        Message message = cursor.readElement();
        outer = target.hasFixedDepth() ? null : message;
        nextInside = 2;
        return message;
      }
      noteForHint();
    }
    return null;
  }

  private boolean enter(int depth, NodeName name) {
    LazyDfa.State state = dfa.next(states.get(depth - 1), NodeKind.ELEMENT, name);
    if (depth == states.size()) {
      states.add(state);
    } else {
      states.set(depth, state);
    }
    return state.ends(target);
  }

  private void noteForHint() {
    if (cursor.depth() == 1) {
      rootName = cursor.name().local();
      PathStep first = path.steps.get(0);
      // A path such as //item names no root, so only a bare one is surely not an error's report.
      rootMayHoldRows =
          first.test().matches(NodeKind.ELEMENT, cursor.name())
              || (first.anyDepth() && !cursor.hasAttributes());
    } else if (cursor.depth() == 2 && firstPaths.size() < 5) {
      firstPaths.add("/" + rootName + "/" + cursor.name().local());
    }
  }

  @Override
  public void close() throws MessageException {
    cursor.close();
  }
}
