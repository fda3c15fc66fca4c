package dev.consort.cli;

import dev.consort.cli.broker.BrokerCommand;
import dev.consort.cli.join.JoinCommand;
import dev.consort.cli.project.ApplyCommand;
import dev.consort.cli.project.BackupCommand;
import dev.consort.cli.project.CacheCommand;
import dev.consort.cli.project.CheckCommand;
import dev.consort.cli.project.ConflictsCommand;
import dev.consort.cli.project.DecideCommand;
import dev.consort.cli.project.DeleteCommand;
import dev.consort.cli.project.DiffCommand;
import dev.consort.cli.project.ExportCommand;
import dev.consort.cli.project.HistoryCommand;
import dev.consort.cli.project.ImportCommand;
import dev.consort.cli.project.InitCommand;
import dev.consort.cli.project.InsertCommand;
import dev.consort.cli.project.LogCommand;
import dev.consort.cli.project.MoveCommand;
import dev.consort.cli.project.PeersCommand;
import dev.consort.cli.project.PlanCommand;
import dev.consort.cli.project.PublishCommand;
import dev.consort.cli.project.PullCommand;
import dev.consort.cli.project.QueryCommand;
import dev.consort.cli.project.RefreshCommand;
import dev.consort.cli.project.RestoreCommand;
import dev.consort.cli.project.ShowCommand;
import dev.consort.cli.project.StatusCommand;
import dev.consort.cli.project.SyncCommand;
import dev.consort.cli.project.TagCommand;
import dev.consort.cli.project.UndoCommand;
import dev.consort.cli.project.UninstallCommand;
import dev.consort.cli.project.VerifyCommand;
import dev.consort.cli.project.WhyCommand;
import dev.consort.cli.project.WhyNotCommand;
import dev.consort.cli.serving.ServeCommand;
import java.util.List;

/** The list of subcommands. To add one, give it a name and a case. */
final class Subcommands {
  /** In the order of the help. */
  static final List<String> NAMES =
      List.of(
          "init",
          "import",
          "check",
          "plan",
          "sync",
          "refresh",
          "insert",
          "delete",
          "apply",
          "export",
          "move",
          "uninstall",
          "backup",
          "restore",
          "show",
          "query",
          "cache",
          "log",
          "diff",
          "tag",
          "undo",
          "history",
          "status",
          "verify",
          "broker",
          "accept",
          "reject",
          "forget",
          "conflicts",
          "why",
          "why-not",
          "publish",
          "pull",
          "peers",
          "join",
          "serve",
          "spark-home",
          "completion", //
          "help");

  private Subcommands() {}

  static Object create(String name) {
    return switch (name) {
      case "init" -> new InitCommand();
      case "import" -> new ImportCommand();
      case "check" -> new CheckCommand();
      case "plan" -> new PlanCommand();
      case "sync" -> new SyncCommand();
      case "refresh" -> new RefreshCommand();
      case "insert" -> new InsertCommand();
      case "delete" -> new DeleteCommand();
      case "apply" -> new ApplyCommand();
      case "export" -> new ExportCommand();
      case "move" -> new MoveCommand();
      case "uninstall" -> new UninstallCommand();
      case "backup" -> new BackupCommand();
      case "restore" -> new RestoreCommand();
      case "show" -> new ShowCommand();
      case "query" -> new QueryCommand();
      case "cache" -> new CacheCommand();
      case "log" -> new LogCommand();
      case "diff" -> new DiffCommand();
      case "status" -> new StatusCommand();
      case "tag" -> new TagCommand();
      case "undo" -> new UndoCommand();
      case "history" -> new HistoryCommand();
      case "verify" -> new VerifyCommand();
      case "broker" -> new BrokerCommand();
      case "accept" -> new DecideCommand.Accept();
      case "reject" -> new DecideCommand.Reject();
      case "forget" -> new DecideCommand.Forget();
      case "why" -> new WhyCommand();
      case "why-not" -> new WhyNotCommand();
      case "conflicts" -> new ConflictsCommand();
      case "publish" -> new PublishCommand();
      case "pull" -> new PullCommand();
      case "peers" -> new PeersCommand();
      case "join" -> new JoinCommand();
      case "serve" -> new ServeCommand();
      case "spark-home" -> new SparkHomeCommand();
      case "completion" -> new CompletionCommand();
      case "help" -> new HelpCommand();
      default -> throw new IllegalArgumentException("no such command: " + name);
    };
  }

  /** The command that the arguments name, or else all: loading each costs start-up time. */
  static List<String> neededFor(String[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      String argument = arguments[i];
      if (List.of("-C", "--db", "--schema").contains(argument)) {
        i++;
      } else if (List.of("-h", "--help").contains(argument)) {
        break;
      } else if (!argument.startsWith("-")) {
        return NAMES.contains(argument) ? List.of(argument) : NAMES;
      }
    }
    return NAMES;
  }
}
