package dev.consort.benchmarks.peers;

import dev.consort.algebra.errors.Place;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * Peers in a line, each mapping the one before into its own schema. Half keep an entry in one
 * relation and half split it in two. With cycles, the first also maps the last.
 */
final class Consortium {
  private static final String RESIDUES = "ACDEFGHIKLMNPQRSTVWY";
  private static final int SEQUENCE_LENGTH = 300;

  private final Path root;
  private final int peers;
  private final boolean text;

  Consortium(Path root, int peers, boolean text, boolean cyclic) throws IOException {
    this.root = root;
    this.peers = peers;
    this.text = text;
    for (int peer = 0; peer < peers; peer++) {
      write(folder(peer), peer, peer > 0 ? peer - 1 : cyclic ? peers - 1 : -1);
      try (Project project = Project.open(folder(peer))) {
        project.sync();
      }
    }
  }

  /** Opens one more project, which maps the last peer and publishes nothing. */
  Project follower(String name) throws IOException {
    write(root.resolve(name), peers, peers - 1);
    return Project.open(root.resolve(name));
  }

  private void write(Path folder, int peer, int mapped) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(
        folder.resolve("consort.toml"), "name = 'p" + peer + "'\nexchange = '../exchange'\n");
    Files.writeString(folder.resolve("rules.dl"), program(peer, mapped));
  }

  Path folder(int peer) {
    return root.resolve("p" + peer);
  }

  /** Each peer inserts or deletes its entries of these numbers, and publishes. */
  void publish(long from, long to, long weight) {
    for (int peer = 0; peer < peers; peer++) {
      long offset = peer * 1_000_000_000L;
      try (Project project = Project.open(folder(peer))) {
        project.apply(
            LongStream.range(from, to).mapToObj(id -> entry(offset + id, weight)),
            WriteOptions.DEFAULT);
        project.peers().publish();
      }
    }
  }

  private Change entry(long id, long weight) {
    Random random = new Random(id);
    if (!text) {
      return new Change(
          "local", weight, List.of(id, random.nextLong(), random.nextLong()), Place.NOWHERE);
    }
    StringBuilder sequence = new StringBuilder();
    random
        .ints(SEQUENCE_LENGTH, 0, RESIDUES.length())
        .forEach(residue -> sequence.append(RESIDUES.charAt(residue)));
    return new Change(
        "local",
        weight,
        List.of(id, "protein " + random.nextInt(), sequence.toString()),
        Place.NOWHERE);
  }

  private String program(int peer, int read) {
    String declarations =
        peer % 2 == 0
            ? "relation entry(id: int, a: T, b: T). share entry."
            : "relation name(id: int, a: T). relation sequence(id: int, b: T). share name. share sequence.";
    String head = atoms(peer, "");
    String mapping =
        read < 0
            ? ""
            : "peer p" + read + ". " + head + " :- " + atoms(read, "p" + read + ".") + ".";
    return ("source local(id: int, a: T, b: T). share local.\n" + declarations)
            .replace(": T", text ? ": text" : ": int")
        + "\n"
        + head
        + " :- local(I, A, B).\n"
        + mapping;
  }

  private static String atoms(int peer, String prefix) {
    return peer % 2 == 0
        ? prefix + "entry(I, A, B)"
        : prefix + "name(I, A), " + prefix + "sequence(I, B)";
  }
}
