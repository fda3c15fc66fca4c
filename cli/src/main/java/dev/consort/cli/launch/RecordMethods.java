package dev.consort.cli.launch;

import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/** A record's methods as {@link java.lang.runtime.ObjectMethods} defines them, but static. */
record RecordMethods(Type host, List<Handle> fields) {
  private static final Type OBJECTS = Type.getType(Objects.class);

  void writeEquals(GeneratorAdapter code) {
    Label differs = code.newLabel();
    code.loadArg(1);
    code.instanceOf(host);
    code.ifZCmp(GeneratorAdapter.EQ, differs);
    for (Handle field : fields) {
      Type type = Type.getType(field.getDesc());
      for (int side = 0; side < 2; side++) {
        code.loadArg(side);
        code.checkCast(host);
        code.getField(host, field.getName(), type);
      }
      if (LambdaClass.isPrimitive(type)) {
        code.invokeStatic(
            boxOf(type), new Method("compare", Type.INT_TYPE, new Type[] {type, type}));
        code.ifZCmp(GeneratorAdapter.NE, differs);
      } else {
        code.invokeStatic(OBJECTS, Method.getMethod("boolean equals(Object, Object)"));
        code.ifZCmp(GeneratorAdapter.EQ, differs);
      }
    }
    code.push(true);
    code.returnValue();
    code.mark(differs);
    Object[] locals = {host.getInternalName(), Type.getInternalName(Object.class)};
    code.visitFrame(Opcodes.F_NEW, locals.length, locals, 0, new Object[0]);
    code.push(false);
  }

  void writeHashCode(GeneratorAdapter code) {
    code.push(0);
    for (Handle field : fields) {
      Type type = Type.getType(field.getDesc());
      code.push(31);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      code.loadArg(0);
      code.getField(host, field.getName(), type);
      if (LambdaClass.isPrimitive(type)) {
        code.invokeStatic(boxOf(type), new Method("hashCode", Type.INT_TYPE, new Type[] {type}));
      } else {
        code.invokeStatic(OBJECTS, Method.getMethod("int hashCode(Object)"));
      }
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
  }

  private static Type boxOf(Type primitive) {
    String name = primitive.getClassName();
    return Type.getObjectType(
        "java/lang/"
            + switch (name) {
              case "int" -> "Integer";
              case "char" -> "Character";
              default -> Character.toUpperCase(name.charAt(0)) + name.substring(1);
            });
  }
}
