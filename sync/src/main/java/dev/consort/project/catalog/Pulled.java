package dev.consort.project.catalog;

import dev.consort.algebra.program.ProgramFile;

/**
 * The publication of a peer that is in use.
 *
 * @param digest of its manifest
 */
public record Pulled(String peer, long number, String digest, String program) {
  /** Its program, under the name that errors give it. */
  public ProgramFile file() {
    return new ProgramFile(peer + "'s publication " + number, program);
  }

  String json() {
    return StoredJson.write(
        StoredJson.object("peer", peer, "number", number, "digest", digest, "program", program));
  }

  static Pulled of(StoredJson json) {
    return new Pulled(
        json.text("peer"), json.number("number"), json.text("digest"), json.text("program"));
  }
}
