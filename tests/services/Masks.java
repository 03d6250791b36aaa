import com.google.protobuf.FieldMask;
import com.google.protobuf.util.FieldMaskUtil;
import java.util.Base64;
import java.util.Scanner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import masked.Masked.Room;

/**
 * Reads lines of options, mask, source and destination. Prints the merge and the trim with
 * `replacePrimitiveFields`, and then both as Java makes them by default.
 */
public class Masks {
  public static void main(String[] arguments) throws Exception {
    Base64.Decoder in = Base64.getDecoder();
    Base64.Encoder out = Base64.getEncoder();
    for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
      String[] parts = lines.nextLine().split(",", -1);
      FieldMaskUtil.MergeOptions options =
          new FieldMaskUtil.MergeOptions()
              .setReplaceMessageFields(parts[0].contains("Message"))
              .setReplaceRepeatedFields(parts[0].contains("Repeated"));
      FieldMask mask = FieldMask.parseFrom(in.decode(parts[1]));
      Room source = Room.parseFrom(in.decode(parts[2]));
      Room destination = Room.parseFrom(in.decode(parts[3]));
      Room.Builder byDefault = destination.toBuilder(), merged = destination.toBuilder();
      Room.Builder trimmed = Room.newBuilder();
      FieldMaskUtil.merge(mask, source, byDefault, options);
      FieldMaskUtil.merge(mask, source, merged, options.setReplacePrimitiveFields(true));
      FieldMaskUtil.merge(
          mask, source, trimmed, new FieldMaskUtil.MergeOptions().setReplacePrimitiveFields(true));
      System.out.println(
          Stream.of(merged.build(), trimmed.build(), byDefault.build(), FieldMaskUtil.trim(mask, source))
              .map(room -> out.encodeToString(room.toByteArray()))
              .collect(Collectors.joining(",")));
    }
  }
}
