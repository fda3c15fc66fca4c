package dev.consort.cli.launch;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * The class that {@link java.lang.invoke.LambdaMetafactory} would make for one lambda. It keeps
 * what the lambda captures, and passes each call on to a bridge in the class that wrote it.
 *
 * @param site has the name of the interface's method, takes what is captured and gives the
 *     interface
 * @param erased the type of the interface's method
 * @param target the lambda's body, or the method that is referred to
 * @param actual {@code erased} with its type parameters filled in
 */
record LambdaClass(String name, Method site, Type erased, Handle target, Type actual) {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final String ONLY = "only";

  /** The bridge's descriptor. It takes what is captured, and then the call's arguments. */
  String bridge() {
    return Type.getMethodDescriptor(
        erased.getReturnType(),
        Stream.concat(Stream.of(site.getArgumentTypes()), Stream.of(erased.getArgumentTypes()))
            .toArray(Type[]::new));
  }

  /** The static method that stands in for the call site. */
  Handle factory() {
    return new Handle(Opcodes.H_INVOKESTATIC, name, "of", site.getDescriptor(), false);
  }

  void writeBridge(GeneratorAdapter code) {
    Type owner = Type.getObjectType(target.getOwner());
    boolean constructs = target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
    List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    if (constructs) {
      code.newInstance(owner);
      code.dup();
    } else if (target.getTag() != Opcodes.H_INVOKESTATIC) {
      parameters.add(0, owner);
    }
    int captured = site.getArgumentTypes().length;
    code.loadArgs(0, captured);
    for (int index = captured; index < parameters.size(); index++) {
      Type given = actual.getArgumentTypes()[index - captured];
      code.loadArg(index);
      convert(code, erased.getArgumentTypes()[index - captured], given);
      if (isPrimitive(given) || isPrimitive(parameters.get(index))) {
        convert(code, given, parameters.get(index));
      }
    }
    invoke(code, target);
    convert(
        code, constructs ? owner : Type.getReturnType(target.getDesc()), erased.getReturnType());
  }

  /** What is left on the stack of a method that gives nothing does no harm. */
  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (from.equals(to) || to.equals(Type.VOID_TYPE)) {
      return;
    }
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (!isPrimitive(to)) {
      code.checkCast(to);
    } else if (from.equals(Type.getType(Character.class))) {
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else {
      code.unbox(to);
    }
  }

  static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  private static void invoke(GeneratorAdapter code, Handle method) {
    int instruction =
        switch (method.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          default -> Opcodes.INVOKESPECIAL;
        };
    code.visitMethodInsn(
        instruction, method.getOwner(), method.getName(), method.getDesc(), method.isInterface());
  }

  /** The class's bytes. As in the JVM's own, a lambda that captures nothing is made only once. */
  byte[] calling(Handle bridge) {
    var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String[] interfaces = {site.getReturnType().getInternalName()};
    writer.visit(
        Opcodes.V17,
        ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
        name,
        null,
        OBJECT.getInternalName(),
        interfaces);
    Type self = Type.getObjectType(name);
    Type[] captured = site.getArgumentTypes();
    var constructor = new Method("<init>", Type.VOID_TYPE, captured);
    writeMethod(
        writer,
        ACC_PRIVATE,
        constructor,
        code -> {
          code.loadThis();
          code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
          for (int index = 0; index < captured.length; index++) {
            code.loadThis();
            code.loadArg(index);
            code.putField(self, "value" + index, captured[index]);
          }
        });
    writeMethod(
        writer,
        ACC_PUBLIC,
        new Method(site.getName(), erased.getDescriptor()),
        code -> {
          for (int index = 0; index < captured.length; index++) {
            code.loadThis();
            code.getField(self, "value" + index, captured[index]);
          }
          code.loadArgs();
          invoke(code, bridge);
        });
    for (int index = 0; index < captured.length; index++) {
      writer.visitField(
          ACC_PRIVATE | ACC_FINAL, "value" + index, captured[index].getDescriptor(), null, null);
    }
    Consumer<GeneratorAdapter> making =
        code -> {
          code.newInstance(self);
          code.dup();
          code.loadArgs();
          code.invokeConstructor(self, constructor);
        };
    if (captured.length == 0) {
      writer.visitField(
          ACC_PRIVATE | ACC_STATIC | ACC_FINAL, ONLY, self.getDescriptor(), null, null);
      writeMethod(
          writer,
          ACC_STATIC,
          new Method("<clinit>", "()V"),
          making.andThen(code -> code.putStatic(self, ONLY, self)));
      making = code -> code.getStatic(self, ONLY, self);
    }
    writeMethod(writer, ACC_STATIC, new Method(factory().getName(), site.getDescriptor()), making);
    return writer.toByteArray();
  }

  /** Adds a method that returns what its body leaves on the stack. */
  static void writeMethod(
      ClassVisitor type, int access, Method method, Consumer<GeneratorAdapter> body) {
    var code = new GeneratorAdapter(access, method, null, null, type);
    body.accept(code);
    code.returnValue();
    code.endMethod();
  }
}
