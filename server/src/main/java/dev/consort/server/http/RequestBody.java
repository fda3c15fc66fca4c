package dev.consort.server.http;

import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.LongConsumer;

/** A request's body. It has been received whole before a handler that needs a token runs. */
public final class RequestBody {
  private static final String RECEIVED = "consort.body";

  private static final int PIECE = 8192;

  private RequestBody() {}

  public static byte[] of(Context context) {
    return Objects.requireNonNull(context.attribute(RECEIVED));
  }

  /** Receives it, first asking for the room that it will take, which may refuse the request. */
  static void receive(Context context, LongConsumer room) throws IOException {
    long declared = context.req().getContentLengthLong();
    room.accept(declared);
    InputStream in = context.req().getInputStream();
    var bytes = new ByteArrayOutputStream();
    byte[] piece = new byte[declared < 0 ? PIECE : (int) Math.min(PIECE, declared + 1)];
    for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
      room.accept((long) bytes.size() + length);
      bytes.write(piece, 0, length);
    }
    context.attribute(RECEIVED, bytes.toByteArray());
  }
}
