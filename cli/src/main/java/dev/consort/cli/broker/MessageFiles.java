package dev.consort.cli.broker;

import dev.consort.broker.MessageFlow;
import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageParser;
import dev.consort.broker.message.StatedEncoding;
import dev.consort.broker.split.SplitPath;
import dev.consort.broker.split.Splitter;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads files as messages. One that is bad is reported in its turn, and the rest are read.
 *
 * @param path the elements that are messages, or null if each file is one
 */
record MessageFiles(MessageParser parser, @Nullable SplitPath path) {
  void submit(Input input, MessageFlow flow) throws IOException {
    if (path == null) {
      flow.submit(input.name(), () -> parse(input));
      return;
    }
    try (InputStream stream = open(input);
        Splitter splitter =
            new Splitter(
                stream, StatedEncoding.unlessDeclared(input.encoding()), path, parser, false)) {
      for (long number = 1; ; number++) {
        try {
          Message message = splitter.next();
          if (message == null) {
            return;
          }
          flow.submit(input.name() + "#" + number, message);
        } catch (MessageException error) {
          flow.reject(input.name(), error);
        }
      }
    } catch (MessageException error) {
      flow.reject(input.name(), error);
    }
  }

  private Message parse(Input input) throws MessageException {
    try (InputStream stream = open(input)) {
      return parser.parse(stream, StatedEncoding.unlessDeclared(input.encoding()));
    } catch (IOException failure) {
      throw new MessageException(
          FormatException.unreadable(input.name(), 0, failure).problem(), 0, 0);
    }
  }

  private static InputStream open(Input input) throws MessageException {
    try {
      return input.open();
    } catch (FormatException unreadable) {
      throw new MessageException(unreadable.problem(), 0, 0);
    }
  }
}
