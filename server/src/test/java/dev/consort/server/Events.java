package dev.consort.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.server.http.EventId;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/** The client's end of an event stream. It reads only when asked, so it can play a slow client. */
public final class Events implements AutoCloseable {
  private static final int MOST_HEARTBEATS = 24;

  private final InputStream body;
  private final BufferedReader lines;

  /** One event, whose id is null if it has none. */
  public record Event(String id, String name, String data) {
    /** The version or message in its id. */
    public long number() {
      return EventId.parse(id).number();
    }

    public JsonNode json() {
      return Client.parse(data);
    }
  }

  Events(HttpResponse<InputStream> response) {
    body = response.body();
    lines = new BufferedReader(new InputStreamReader(body, UTF_8));
    if (response.statusCode() != 200) {
      throw new AssertionError(response.statusCode() + " " + lines.lines().toList());
    }
  }

  /** The next event, or null at the end of the stream. It fails if none comes in two minutes. */
  public Event next() {
    String id = null;
    String name = null;
    List<String> data = new ArrayList<>();
    int heartbeats = 0;
    for (String line = line(); line != null; line = line()) {
      if (line.startsWith("id: ")) {
        id = line.substring(4);
      } else if (line.startsWith("event: ")) {
        name = line.substring(7);
      } else if (line.startsWith("data: ")) {
        data.add(line.substring(6));
      } else if (!data.isEmpty()) {
        return new Event(id, name, String.join("\n", data));
      } else if (line.startsWith(":") && ++heartbeats > MOST_HEARTBEATS) {
        throw new AssertionError("no event came");
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    body.close();
  }

  private String line() {
    try {
      return lines.readLine();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
