package dev.consort.cli.serving;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/**
 * A pipe through a temporary file, whose writer never waits. So a command that prints to a pager
 * does not keep its transaction open, or other writers out, while somebody reads.
 */
final class Spool extends OutputStream {
  private final FileChannel file;
  private long written;
  private long sent;
  private boolean isEnded;

  Spool() throws IOException {
    file = FileChannel.open(Files.createTempFile("consort", ".out"), READ, WRITE, DELETE_ON_CLOSE);
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
      written += file.write(rest, written);
    }
    notifyAll();
  }

  /** Says that no more will be written. */
  synchronized void end() {
    isEnded = true;
    notifyAll();
  }

  /** Passes on all that is written, until the end. */
  void drainTo(OutputStream out) throws IOException, InterruptedException {
    byte[] buffer = new byte[1 << 16];
    for (int length = take(buffer); length > 0; length = take(buffer)) {
      out.write(buffer, 0, length);
    }
  }

  @Override
  public void close() throws IOException {
    end();
    file.close();
  }

  private synchronized int take(byte[] buffer) throws IOException, InterruptedException {
    while (sent == written && !isEnded) {
      wait();
    }
    int wanted = (int) Math.min(buffer.length, written - sent);
    int length = file.read(ByteBuffer.wrap(buffer, 0, wanted), sent);
    sent += length;
    if (sent == written) {
      sent = 0;
      written = 0;
    }
    return length;
  }
}
