package dev.consort.project;

import dev.consort.engine.Engine;
import dev.consort.engine.EngineProvider;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * The embedded database as {@code watched:}, which notes what writes ask of it and can fail a
 * commit.
 */
public final class WatchedEngine implements EngineProvider {
  record Call(String method, Object argument) {}

  static final List<Call> CALLS = new CopyOnWriteArrayList<>();

  /** Runs in place of the next commit, which it is given. */
  static volatile Consumer<Runnable> nextCommit = Runnable::run;

  @Override
  public String scheme() {
    return "watched";
  }

  @Override
  public Engine open(Engines.Address address) {
    Engine real = Engines.open(new Engines.Address("", "", address.folder(), address.project()));
    return proxy(
        Engine.class,
        (self, method, arguments) ->
            method.getName().equals("write") ? watch(real.write()) : call(real, method, arguments));
  }

  private static Transaction watch(Transaction real) {
    return proxy(
        Transaction.class,
        (self, method, arguments) -> {
          CALLS.add(new Call(method.getName(), arguments == null ? "" : arguments[0]));
          if (!method.getName().equals("commit")) {
            return call(real, method, arguments);
          }
          Consumer<Runnable> commit = nextCommit;
          nextCommit = Runnable::run;
          commit.accept(real::commit);
          return null;
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Object call(Object real, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException failure) {
      throw failure.getCause();
    }
  }
}
