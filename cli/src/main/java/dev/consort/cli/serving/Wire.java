package dev.consort.cli.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;

/**
 * One end of a forwarded command. After the two secrets, the caller sends its surroundings and its
 * arguments. From then on both send frames: a kind, a length and that many bytes.
 */
record Wire(Socket socket, DataInputStream in, DataOutputStream out) {
  /** From the server: bytes for standard output. */
  static final int OUT = 1;

  /** From the server: bytes for standard error. */
  static final int ERR = 2;

  /** From the server: the path of the caller's file to read on in, or none for standard input. */
  static final int READ = 3;

  /** From the server: the exit code in digits. */
  static final int EXIT = 4;

  /** From the caller: what it read, which is nothing at the end. */
  static final int DATA = 5;

  /** From the caller: why it could not read. */
  static final int UNREADABLE = 6;

  private static final int GREETING_MILLIS = 10_000;

  static Wire on(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    return new Wire(
        socket,
        new DataInputStream(new BufferedInputStream(socket.getInputStream())),
        new DataOutputStream(new BufferedOutputStream(socket.getOutputStream())));
  }

  void say(String secret) throws IOException {
    out.write(secret.getBytes(UTF_8));
    out.flush();
  }

  boolean hears(String secret) throws IOException {
    byte[] expected = secret.getBytes(UTF_8);
    socket.setSoTimeout(GREETING_MILLIS);
    boolean isRight = MessageDigest.isEqual(in.readNBytes(expected.length), expected);
    socket.setSoTimeout(0);
    return isRight;
  }

  void writeFrame(int kind, byte[] bytes, int length) throws IOException {
    out.write(kind);
    out.writeInt(length);
    out.write(bytes, 0, length);
    out.flush();
  }

  /** The rest of a frame whose kind has been read. */
  byte[] readBytes() throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  void writeTexts(List<String> texts) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    out.flush();
  }

  List<String> readTexts() throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(new String(readBytes(), UTF_8));
    }
    return texts;
  }
}
