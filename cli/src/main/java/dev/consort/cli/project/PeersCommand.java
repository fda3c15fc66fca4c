package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Peers;
import dev.consort.project.Project;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code consort peers}. */
@Command(
    description =
        "List the peers that this project reads: the publication in use, and how many wait.")
public final class PeersCommand extends ProjectCommand {
  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    List<Peers.Status> peers = project.peers().list();
    progress.close();
    try (RowWriter out =
        terminal()
            .rows(
                format.or(OutputFormat.TABLE),
                List.of("peer", "in_use", "latest", "waiting", "held"))) {
      peers.forEach(
          peer ->
              out.write(
                  List.of(
                      peer.peer(),
                      peer.inUse(),
                      peer.latest(),
                      Math.max(0, peer.latest() - peer.inUse()),
                      peer.isHeld())));
    }
    return Main.SUCCESS;
  }
}
