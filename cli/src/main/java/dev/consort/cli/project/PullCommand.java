package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Peers;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.printing.ReportJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code consort pull}. */
@Command(
    description = {
      "Fetch what is new from this project's peers, and sync.",
      "Peers that they read are fetched too. All of it is one version, or nothing changes."
    })
public final class PullCommand extends WritingCommand {
  @Option(
      names = "--hold",
      paramLabel = "PEER",
      split = ",",
      description = "Leave this peer as it was last pulled.")
  List<String> held = new ArrayList<>();

  @Option(
      names = "--at",
      paramLabel = "PEER=N",
      split = ",",
      description = "Pull this publication of a peer, earlier or later, and not the latest.")
  Map<String, Long> chosen = new LinkedHashMap<>();

  @Option(
      names = "--release",
      paramLabel = "PEER",
      split = ",",
      description = "Stop holding a peer whose pull was undone.")
  List<String> released = new ArrayList<>();

  @Option(names = "--dry-run", description = "Show what would change, and change nothing.")
  boolean dryRun;

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    requireProgram();
    if (!dryRun) {
      int status = super.run(project, progress);
      warnOfSilentPeers(project);
      return status;
    }
    project
        .peers()
        .rehearsePull(
            choice(),
            strategy.options(progress),
            (plan, snapshot) -> {
              progress.close();
              (json
                      ? List.of(ReportJson.of(plan, List.of()))
                      : PlanText.lines(plan, terminal().colours().out()))
                  .forEach(terminal()::println);
            });
    return Main.SUCCESS;
  }

  /** A misspelt peer or exchange looks just like a peer who has yet to publish. */
  private void warnOfSilentPeers(Project project) {
    terminal().flush();
    Set<String> standing = project.peers().held();
    standing.forEach(
        peer ->
            terminal()
                .err()
                .print(
                    "note: "
                        + peer
                        + " is held, since a pull was undone; `--release "
                        + peer
                        + "` ends that\n"));
    for (String peer : project.peers().unpulled()) {
      if (!standing.contains(peer)
          && !choice().held().contains(peer)
          && !choice().chosen().containsKey(peer)) {
        terminal()
            .err()
            .print(
                "warning: the exchange holds no publication of `"
                    + peer
                    + "`, so its relations are empty\n");
      }
    }
  }

  @Override
  protected boolean readsSources() {
    return true;
  }

  @Override
  protected Report write(Project project, WriteOptions options) {
    return project.peers().pull(choice(), options);
  }

  private Peers.Choice choice() {
    return new Peers.Choice(Set.copyOf(held), chosen, Set.copyOf(released));
  }
}
