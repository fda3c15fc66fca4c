package dev.consort.cli.broker;

import dev.consort.algebra.errors.Problem;
import dev.consort.broker.Broker;
import dev.consort.broker.BrokerOptions;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.paths.Dtd;
import dev.consort.cli.Main;
import dev.consort.cli.Subcommand;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.FormatException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that loads subscriptions, and goes on after errors but remembers them. */
abstract class SubscriptionsCommand extends Subcommand {
  @Option(
      names = "--subscriptions",
      required = true,
      paramLabel = "PATH",
      description = "A folder of ID.xq files, one such file, or JSON Lines of {\"id\", \"query\"}.")
  String subscriptions = "";

  @Option(
      names = "--dtd",
      paramLabel = "FILE",
      description = "A DTD that most messages follow, which can make plans cheaper.")
  @Nullable String dtd;

  @Option(
      names = "--no-saxon",
      description = "Refuse a subscription that is outside the shared engine's language.")
  boolean noSaxon;

  private volatile boolean failed;
  private volatile @Nullable Progress progress;

  final Broker load(BrokerOptions options) {
    BrokerOptions promised = dtd == null ? options : options.withDtd(readDtd(dtd));
    Broker broker = new Broker(noSaxon ? promised.sharedEngineOnly() : promised);
    startProgress("loading subscriptions");
    try {
      new SubscriptionFiles(broker, this::report).load(subscriptions, folder(), this::input);
    } finally {
      endProgress();
    }
    return broker;
  }

  final void report(Problem problem) {
    failed = true;
    endProgress();
    errors().print(problem);
  }

  final Progress startProgress(String activity) {
    Progress started = Progress.start(terminal(), activity);
    progress = started;
    return started;
  }

  final void endProgress() {
    Progress running = progress;
    if (running != null) {
      running.close();
    }
  }

  final int exitCode() {
    return failed ? Main.FAILURE : Main.SUCCESS;
  }

  private Dtd readDtd(String file) {
    try {
      return Dtd.read(folder().resolve(file));
    } catch (MessageException invalid) {
      throw new FormatException(
          invalid.reason(), file, Math.max(0, invalid.line()), Math.max(0, invalid.column()), null);
    } catch (IOException failure) {
      throw FormatException.unreadable(file, 0, failure);
    }
  }
}
