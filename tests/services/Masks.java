import com.google.protobuf.FieldMask;
import com.google.protobuf.util.FieldMaskUtil;
import java.util.Base64;
import java.util.Scanner;
import masked.Masked.Room;

/** Reads lines of options, mask, source and destination, and prints the merge and the trim. */
public class Masks {
  public static void main(String[] arguments) throws Exception {
    Base64.Decoder in = Base64.getDecoder();
    Base64.Encoder out = Base64.getEncoder();
    for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
      String[] parts = lines.nextLine().split(",", -1);
      FieldMaskUtil.MergeOptions options =
          new FieldMaskUtil.MergeOptions()
              .setReplaceMessageFields(parts[0].contains("Message"))
              .setReplaceRepeatedFields(parts[0].contains("Repeated"))
              .setReplacePrimitiveFields(parts[0].contains("Primitive"));
      FieldMask mask = FieldMask.parseFrom(in.decode(parts[1]));
      Room source = Room.parseFrom(in.decode(parts[2]));
      Room.Builder destination = Room.parseFrom(in.decode(parts[3])).toBuilder();
      FieldMaskUtil.merge(mask, source, destination, options);
      System.out.println(
          out.encodeToString(destination.build().toByteArray())
              + ","
              + out.encodeToString(FieldMaskUtil.trim(mask, source).toByteArray()));
    }
  }
}
