import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.TreeSet;

/** Prints the public members of the named classes and of all the types inside them. */
public final class Surface {
  private static final Set<String> lines = new TreeSet<>();

  public static void main(String[] names) throws Exception {
    for (String name : names) {
      describe(Class.forName(name), "");
    }
    System.out.println(String.join("\n", lines));
  }

  private static void describe(Class<?> type, String path) throws Exception {
    for (Method method : type.getMethods()) {
      String kind = Modifier.isStatic(method.getModifiers()) ? "static" : "method";
      add(path, kind, method.getName(), method.getParameterCount(), method.getDeclaringClass());
    }
    for (Field field : type.getFields()) {
      Object value = field.get(null);
      if (value instanceof Enum) {
        add(path, "enum", field.getName(), ((Enum<?>) value).name(), type);
      } else if (value instanceof com.google.protobuf.Extension) {
        int number = ((com.google.protobuf.Extension<?, ?>) value).getNumber();
        add(path, "extension", field.getName(), number, type);
      } else {
        add(path, "constant", field.getName(), value instanceof Integer ? value : "?", type);
      }
    }
    for (Class<?> parent : type.getInterfaces()) {
      if (parent.getSimpleName().endsWith("OrBuilder") && parent.getEnclosingClass() != null
          && parent.getPackage() == type.getPackage()) {
        String name = parent.getName();
        add(path, "implements", name.substring(name.indexOf('$') + 1).replace('$', '.'), "", type);
      }
    }
    for (Class<?> inner : type.getDeclaredClasses()) {
      if (Modifier.isPublic(inner.getModifiers())) {
        String name = inner.getSimpleName();
        add(path, "type", name, "", type);
        describe(inner, path.isEmpty() ? name : path + "." + name);
      }
    }
  }

  private static void add(String path, String kind, String name, Object detail, Class<?> from) {
    String origin = from.getName().startsWith("java.") ? from.getSimpleName() : "";
    lines.add(String.join("\t", path, kind, name, detail.toString(), origin));
  }
}
