package dev.consort.cli.launch;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Rewrites a class so that the JVM has nothing to generate for its lambdas, or for a record's
 * {@code equals} and {@code hashCode}. A command meets hundreds of those once each, and linking
 * them would take a fifth of its time, even from a class-data archive.
 */
final class EarlyLinking extends ClassVisitor {
  private final Type host;
  private final boolean isInterface;
  private final Map<String, byte[]> classes = new LinkedHashMap<>();
  private final List<Runnable> additions = new ArrayList<>();

  private EarlyLinking(ClassReader type, ClassWriter writer) {
    super(Opcodes.ASM9, writer);
    this.host = Type.getObjectType(type.getClassName());
    this.isInterface = (type.getAccess() & Opcodes.ACC_INTERFACE) != 0;
  }

  /** The rewritten class, and one for each of its lambdas, by their internal names. */
  static Map<String, byte[]> of(byte[] compiled) {
    var type = new ClassReader(compiled);
    var writer = new ClassWriter(type, ClassWriter.COMPUTE_MAXS);
    var linking = new EarlyLinking(type, writer);
    type.accept(linking, 0);
    linking.classes.put(type.getClassName(), writer.toByteArray());
    return linking.classes;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(
        api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
      @Override
      public void visitInvokeDynamicInsn(
          String method, String site, Handle bootstrap, Object... arguments) {
        Handle plain = plainCall(new Method(method, site), bootstrap, List.of(arguments));
        if (plain == null) {
          super.visitInvokeDynamicInsn(method, site, bootstrap, arguments);
        } else {
          visitMethodInsn(
              Opcodes.INVOKESTATIC, plain.getOwner(), plain.getName(), site, plain.isInterface());
        }
      }
    };
  }

  @Override
  public void visitEnd() {
    additions.forEach(Runnable::run);
    super.visitEnd();
  }

  /** A static method that does what a call site does, or null if that is left to the JVM. */
  private @Nullable Handle plainCall(Method site, Handle bootstrap, List<Object> arguments) {
    if (bootstrap.getName().equals("metafactory")) {
      var lambda =
          new LambdaClass(
              host.getInternalName() + "$$" + additions.size(),
              site,
              (Type) arguments.get(0),
              (Handle) arguments.get(1),
              (Type) arguments.get(2));
      classes.put(lambda.name(), lambda.calling(add(lambda.bridge(), lambda::writeBridge)));
      return lambda.factory();
    } else if (bootstrap.getOwner().equals("java/lang/runtime/ObjectMethods")
        && !site.getName().equals("toString")) {
      List<Handle> fields = arguments.stream().skip(2).map(Handle.class::cast).toList();
      var record = new RecordMethods(host, fields);
      return add(
          site.getDescriptor(),
          site.getName().equals("equals") ? record::writeEquals : record::writeHashCode);
    }
    return null;
  }

  /** Gives the host a static method, which may use all that is private to it. */
  private Handle add(String descriptor, Consumer<GeneratorAdapter> body) {
    var method = new Method("linked$" + additions.size(), descriptor);
    int access =
        Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC | (isInterface ? Opcodes.ACC_PUBLIC : 0);
    additions.add(() -> LambdaClass.writeMethod(getDelegate(), access, method, body));
    return new Handle(
        Opcodes.H_INVOKESTATIC, host.getInternalName(), method.getName(), descriptor, isInterface);
  }
}
