import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MapEntry;
import com.google.protobuf.Message;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.UnknownFieldSet;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Makes the calls that recording.py wrote down, and prints Java's outcome for each.
 *
 * <p>A line is "slot method target argument... TAB our outcome". Ours is used only to set the
 * deliberate differences aside, in the places that say so, and not at all under --strict.
 */
public final class Replay {
  private static final HexFormat HEX = HexFormat.of();
  private static final Map<String, Object> slots = new HashMap<>();
  private static final Map<Object, Message.Builder> parents = new IdentityHashMap<>();
  private static final Map<List<Object>, Method> methods = new HashMap<>();

  private static boolean strict;

  public static void main(String[] options) throws Exception {
    strict = List.of(options).contains("--strict");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    PrintWriter output = new PrintWriter(System.out);
    for (String line; (line = input.readLine()) != null; ) {
      String[] halves = line.split("\t");
      try {
        output.println(step(halves[0].split(" "), halves[1].split(" ")));
      } catch (Exception | StackOverflowError afterAnEarlierDifference) {
        output.println("cannot replay: " + afterAnEarlierDifference.toString().replace('\n', ' '));
      }
    }
    output.flush();
  }

  private static String step(String[] call, String[] ours) throws Exception {
    Iterator<String> tokens = Arrays.asList(call).iterator();
    String slot = tokens.next();
    String name = tokens.next();
    Object target = read(tokens);
    List<Object> arguments = new ArrayList<>();
    while (tokens.hasNext()) {
      arguments.add(read(tokens));
    }
    if (target instanceof Message.Builder && !strict) {
      if (ours[0].startsWith("!")) {
        // Deliberate: a call that fails leaves our builder as it was, but not always Java's.
        target = ((Message.Builder) target).clone();
      } else if (name.endsWith("Builder") || name.endsWith("From")) {
        forgetInactiveOneofMembers((Message.Builder) target, name.endsWith("From"));
      }
    }
    slots.remove(slot);
    Object result;
    try {
      result = method(target, name, arguments).invoke(target, arguments.toArray());
    } catch (InvocationTargetException thrown) {
      return "!" + kindOf(thrown.getCause());
    }
    slots.put(slot, result);
    if (target instanceof Message.Builder && !strict) {
      if (result instanceof Message.Builder && name.matches("(get|add).*Builder")) {
        parents.put(result, (Message.Builder) target);
      }
      if (!name.startsWith("build")) {
        dropCachedMessages((Message.Builder) target);
      }
    }
    if (result == target && result instanceof Message.Builder) {
      return "this";
    }
    List<String> written = new ArrayList<>();
    write(result, written, ours);
    return String.join(" ", written);
  }

  /** Deliberate: Java 3.21 can miss a nested change, unless each builder above is touched. */
  private static void dropCachedMessages(Message.Builder builder) {
    for (; builder != null; builder = parents.get(builder)) {
      builder.setUnknownFields(builder.getUnknownFields());
    }
  }

  /** Deliberate: Java would revive what a member held before the oneof was switched. */
  private static void forgetInactiveOneofMembers(Message.Builder builder, boolean below) {
    for (FieldDescriptor field : builder.getDescriptorForType().getFields()) {
      if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE || field.isRepeated()) {
        continue;
      }
      if (!builder.hasField(field)) {
        if (field.getRealContainingOneof() != null) {
          builder.clearField(field);
        }
      } else if (below) {
        forgetInactiveOneofMembers(builder.getFieldBuilder(field), true);
      }
    }
  }

  private static String kindOf(Throwable error) {
    if (error instanceof IndexOutOfBoundsException) {
      return "index";
    } else if (error instanceof InvalidProtocolBufferException) {
      return "invalid";
    } else if (error instanceof UninitializedMessageException) {
      return "uninitialized";
    } else if (error instanceof NullPointerException
        || error instanceof IllegalArgumentException
        || error instanceof IllegalStateException
        || error instanceof ClassCastException
        || error instanceof UnsupportedOperationException) {
      return "argument";
    }
    return error.getClass().getName();
  }

  /** The most specific overload that takes the arguments. */
  private static Method method(Object target, String name, List<Object> arguments) {
    Class<?> owner = target instanceof Class ? (Class<?>) target : target.getClass();
    List<Object> key = new ArrayList<>(List.of(owner, name));
    arguments.forEach(argument -> key.add(argument == null ? null : argument.getClass()));
    return methods.computeIfAbsent(key, absent -> {
      Method best = null;
      for (Method method : owner.getMethods()) {
        if (method.getName().equals(name) && takes(method, key.subList(2, key.size()))
            && (best == null || takes(best, Arrays.asList((Object[]) boxed(method))))) {
          best = method;
        }
      }
      best.setAccessible(true);
      return best;
    });
  }

  private static Class<?>[] boxed(Method method) {
    return MethodType.methodType(void.class, method.getParameterTypes()).wrap().parameterArray();
  }

  private static boolean takes(Method method, List<Object> types) {
    Class<?>[] parameters = boxed(method);
    boolean fits = parameters.length == types.size();
    for (int at = 0; fits && at < parameters.length; at++) {
      fits = types.get(at) == null || parameters[at].isAssignableFrom((Class<?>) types.get(at));
    }
    return fits;
  }

  private static Object read(Iterator<String> tokens) throws Exception {
    String token = tokens.next();
    String text = token.substring(1);
    switch (token.charAt(0)) {
      case '$': return slots.get(text);
      case 'n': return null;
      case 'z': return text.equals("1");
      case 'i': return (int) Long.parseLong(text);
      case 'l': return new java.math.BigInteger(text).longValue();
      case 'f': return (float) Double.longBitsToDouble(Long.parseUnsignedLong(text, 16));
      case 'd': return Double.longBitsToDouble(Long.parseUnsignedLong(text, 16));
      case 's': return ByteString.copyFrom(HEX.parseHex(text)).toStringUtf8();
      // Deliberate: a merge in Java 3.21 takes any other empty ByteString for a value.
      case 'b': return text.isEmpty() ? ByteString.EMPTY : ByteString.copyFrom(HEX.parseHex(text));
      case 'a': return HEX.parseHex(text);
      case 't': return new ByteArrayInputStream(HEX.parseHex(text));
      case 'u': return UnknownFieldSet.parseFrom(HEX.parseHex(text));
      case 'C': return Class.forName(text);
      case '.': return ((Class<?>) read(tokens)).getField(text).get(null);
      case 'F': return ((Descriptor) descriptor(read(tokens))).findFieldByName(text);
      case 'X': return ((com.google.protobuf.Extension<?, ?>) read(tokens)).getDescriptor();
      case 'O':
        return ((Descriptor) descriptor(read(tokens))).getOneofs().get(Integer.parseInt(text));
      case 'V': return ((EnumDescriptor) descriptor(read(tokens))).findValueByName(text);
      case 'R':
        ExtensionRegistry registry = ExtensionRegistry.newInstance();
        Class.forName(text).getMethod("registerAllExtensions", ExtensionRegistry.class)
            .invoke(null, registry);
        return registry;
      case '[':
        List<Object> items = new ArrayList<>();
        while (items.size() < Integer.parseInt(text)) {
          items.add(read(tokens));
        }
        return items;
      case '{':
        Map<Object, Object> pairs = new LinkedHashMap<>();
        for (int left = Integer.parseInt(text); left > 0; left--) {
          pairs.put(read(tokens), read(tokens));
        }
        return pairs;
      default: throw new IllegalArgumentException(token);
    }
  }

  private static Object descriptor(Object type) throws Exception {
    return method(type, "getDescriptor", List.of()).invoke(null);
  }

  private static void write(Object value, List<String> out, String[] ours) throws Exception {
    if (value instanceof Object[]) {
      value = Arrays.asList((Object[]) value);
    }
    if (value instanceof List && ((List<?>) value).stream().anyMatch(MapEntry.class::isInstance)) {
      Map<Object, Object> pairs = new HashMap<>();
      for (Object entry : (List<?>) value) {
        pairs.put(((MapEntry<?, ?>) entry).getKey(), entry);
      }
      value = pairs;
    }
    if (value instanceof List) {
      out.add("[" + ((List<?>) value).size());
      for (Object item : (List<?>) value) {
        write(item, out, ours);
      }
    } else if (value instanceof Map) {
      // Deliberate: the order of a map's keys is not compared. That of getAllFields is.
      Map<?, ?> map = (Map<?, ?>) value;
      boolean fields = map.keySet().stream().anyMatch(FieldDescriptor.class::isInstance);
      Map<String, Object> pairs = fields ? new LinkedHashMap<>() : new TreeMap<>();
      map.forEach((key, item) -> pairs.put(token(key), item));
      out.add("{" + pairs.size());
      for (Map.Entry<String, Object> pair : pairs.entrySet()) {
        out.add(pair.getKey());
        write(pair.getValue(), out, ours);
      }
    } else if (value instanceof Message.Builder) {
      write(((Message.Builder) value).buildPartial(), out, ours);
    } else if (value instanceof Message) {
      String own = "m" + HEX.formatHex(((Message) value).toByteArray());
      String our = out.size() < ours.length ? ours[out.size()] : "";
      boolean reordered = !strict && !own.equals(our) && our.startsWith("m")
          && RecordOrder.aloneDiffers(HEX.parseHex(our.substring(1)), (Message) value);
      out.add(reordered ? our : own);
    } else {
      out.add(token(value));
    }
  }

  private static String token(Object value) {
    if (value == null) {
      return "n";
    } else if (value instanceof Boolean) {
      return (Boolean) value ? "z1" : "z0";
    } else if (value instanceof Integer || value instanceof Long) {
      return "i" + value;
    } else if (value instanceof Number) {
      return "d" + HEX.toHexDigits(Double.doubleToLongBits(((Number) value).doubleValue()));
    } else if (value instanceof String) {
      return "s" + HEX.formatHex(ByteString.copyFromUtf8((String) value).toByteArray());
    } else if (value instanceof ByteString) {
      return "b" + HEX.formatHex(((ByteString) value).toByteArray());
    } else if (value instanceof byte[]) {
      return "b" + HEX.formatHex((byte[]) value);
    } else if (value instanceof UnknownFieldSet) {
      return "u" + HEX.formatHex(((UnknownFieldSet) value).toByteArray());
    } else if (value instanceof Enum) {
      return "." + ((Enum<?>) value).name();
    } else if (value instanceof EnumValueDescriptor) {
      return "V" + ((EnumValueDescriptor) value).getName();
    } else if (value instanceof FieldDescriptor) {
      return "F" + ((FieldDescriptor) value).getFullName();
    }
    return "object";
  }
}
