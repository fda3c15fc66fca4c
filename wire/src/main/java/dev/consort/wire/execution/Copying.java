package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.wire.copy.CopyParser;
import dev.consort.wire.copy.CopyWriter;
import dev.consort.wire.protocol.ClientInput;
import dev.consort.wire.protocol.ServerOutput;
import dev.consort.wire.statements.ClientStatement;
import dev.consort.wire.statements.CopyOptions;
import dev.consort.wire.statements.CopyOptions.Layout;
import dev.consort.wire.transactions.ClientTransaction;
import dev.consort.wire.types.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code COPY}, whose rows travel in messages of their own. */
public record Copying(ClientTransaction transaction, ClientInput input, ServerOutput output) {
  public ReadyStatement in(ClientStatement.CopyIn copy) {
    return ReadyStatement.doing(() -> "COPY " + receive(copy));
  }

  public ReadyStatement out(ReadyStatement query, CopyOptions options) {
    return new ReadyStatement(
        List.of(),
        (isAlone, unused) -> {
          var writer = new CopyWriter(output, query.columns(), options);
          String tag = query.runner().run(isAlone, writer);
          writer.finish();
          return tag.replace("SELECT", "COPY");
        });
  }

  private long receive(ClientStatement.CopyIn copy) {
    TargetSource target = TargetSource.named(copy.table(), transaction);
    List<Integer> positions = target.positions(copy.columns());
    List<Column> columns = positions.stream().map(target.columns()::get).toList();
    List<ColumnFit> fits = columns.stream().map(each -> new ColumnFit(Type.TEXT, each)).toList();
    output.startCopy(true, copy.options().layout() == Layout.BINARY, columns.size());
    output.flush();
    return new CopyParser(input, ResultColumn.of(columns), copy.options())
        .read(
            cells -> {
              @Nullable Object[] row = new Object[target.columns().size()];
              for (int at = 0; at < fits.size(); at++) {
                row[positions.get(at)] = fits.get(at).of(cells.get(at));
              }
              transaction.insert(target.relation(), row);
            });
  }
}
