package dev.consort.project.catalog;

import dev.consort.algebra.program.ProgramFile;

/**
 * The publication of a peer that is in use.
 *
 * @param digest of its manifest
 * @param programFrom the publication with which its program was pulled. Most bring only rows
 */
public record Pulled(String peer, long number, String digest, long programFrom, String program) {
  /** Its program, under the name that errors give it. */
  public ProgramFile file() {
    return new ProgramFile(peer + "'s publication " + programFrom, program);
  }

  public String json() {
    return StoredJson.write(
        StoredJson.object(
            "peer",
            peer,
            "number",
            number,
            "digest",
            digest,
            "programFrom",
            programFrom,
            "program",
            program));
  }

  public static Pulled of(StoredJson json) {
    return new Pulled(
        json.text("peer"),
        json.number("number"),
        json.text("digest"),
        json.number(json.has("programFrom") ? "programFrom" : "number"),
        json.text("program"));
  }
}
