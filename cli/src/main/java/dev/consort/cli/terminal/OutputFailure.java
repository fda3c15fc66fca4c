package dev.consort.cli.terminal;

import java.io.IOException;
import java.io.OutputStream;

/** Standard output cannot be written. It is unchecked so that nothing on the way swallows it. */
public final class OutputFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  OutputFailure(IOException cause) {
    super("cannot write the output: " + cause.getMessage(), cause);
  }

  /** Whether the cause is a reader that has seen enough, as {@code head} does. */
  public static boolean isClosedPipe(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutputFailure) {
        return String.valueOf(cause.getMessage()).contains("pipe");
      }
    }
    return false;
  }

  static OutputStream guard(OutputStream out) {
    return new OutputStream() {
      @Override
      public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        try {
          out.write(bytes, offset, length);
        } catch (IOException failure) {
          throw new OutputFailure(failure);
        }
      }

      @Override
      public void flush() throws IOException {
        out.flush();
      }
    };
  }
}
