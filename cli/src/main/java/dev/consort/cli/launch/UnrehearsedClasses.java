package dev.consort.cli.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Lists for the class-data archive the code that runs only against a PostgreSQL server, which a
 * {@link Rehearsal} cannot count on. Its lambdas matter most: one that is not archived is generated
 * anew at each start. The lines are those that {@code -XX:DumpLoadedClassList} writes.
 */
final class UnrehearsedClasses extends ClassVisitor {
  private static final Pattern WANTED =
      Pattern.compile(
          "(dev/consort/(engine/(postgres|tables|replication|scalars|groups)|project/sync)"
              + "|org/postgresql/(core/v3/replication|replication|copy))/[^-]*[.]class");

  private static final Map<Integer, String> KINDS =
      Map.of(
          Opcodes.H_INVOKEVIRTUAL, "REF_invokeVirtual",
          Opcodes.H_INVOKESTATIC, "REF_invokeStatic",
          Opcodes.H_INVOKESPECIAL, "REF_invokeSpecial",
          Opcodes.H_NEWINVOKESPECIAL, "REF_newInvokeSpecial",
          Opcodes.H_INVOKEINTERFACE, "REF_invokeInterface");

  private final String owner;
  private final List<String> lines;

  private UnrehearsedClasses(String owner, List<String> lines) {
    super(Opcodes.ASM9);
    this.owner = owner;
    this.lines = lines;
  }

  /** The lines for the jars of a folder. */
  static List<String> in(Path lib) throws IOException {
    List<String> lines = new ArrayList<>();
    try (var jars = Files.newDirectoryStream(lib, "{consort,postgresql}*.jar")) {
      for (Path path : jars) {
        try (var jar = new ZipFile(path.toFile())) {
          for (ZipEntry entry : Collections.list(jar.entries())) {
            if (WANTED.matcher(entry.getName()).matches()) {
              try (InputStream bytes = jar.getInputStream(entry)) {
                list(new ClassReader(bytes), lines);
              }
            }
          }
        }
      }
    }
    return lines;
  }

  static void list(ClassReader type, List<String> lines) {
    lines.add(type.getClassName());
    type.accept(new UnrehearsedClasses(type.getClassName(), lines), ClassReader.SKIP_DEBUG);
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(api) {
      @Override
      public void visitInvokeDynamicInsn(
          String method, String captured, Handle bootstrap, Object... arguments) {
        if (bootstrap.getName().equals("metafactory") && arguments[1] instanceof Handle body) {
          lines.add(
              String.join(
                  " ",
                  "@lambda-proxy",
                  owner,
                  method,
                  captured,
                  arguments[0].toString(),
                  KINDS.get(body.getTag()),
                  body.getOwner(),
                  body.getName(),
                  body.getDesc(),
                  arguments[2].toString()));
        }
      }
    };
  }
}
