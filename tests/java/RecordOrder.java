import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.MapEntry;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sets aside the two deliberate differences in bytes: the order of map entries and unknowns. */
final class RecordOrder {
  private record Entry(int tag, ByteString whole, ByteString body) {}

  /** Whether `ours` encodes `message` as Java does, but for those two orders. */
  static boolean aloneDiffers(byte[] ours, Message message) throws IOException {
    return same(ByteString.copyFrom(ours), message);
  }

  private static boolean same(ByteString data, Message message) throws IOException {
    ByteString expected = message.toByteString();
    if (data.equals(expected) || data.size() != expected.size()) {
      return data.equals(expected);
    }
    List<Entry> ours = split(data);
    List<Entry> java = split(expected);
    if (ours.size() != java.size()) {
      return false;
    }
    Map<Integer, FieldDescriptor> fields = new HashMap<>();
    message.getAllFields().keySet().forEach(field -> fields.put(field.getNumber(), field));
    int known = java.size() - split(message.getUnknownFields().toByteString()).size();
    Map<Integer, Integer> seen = new HashMap<>();
    ByteString unknown = data;
    for (int at = 0; at < known; at++) {
      Entry entry = ours.get(at);
      unknown = unknown.substring(entry.whole.size());
      int index = seen.merge(entry.tag, 1, Integer::sum) - 1;
      if (entry.tag != java.get(at).tag) {
        return false;
      } else if (entry.whole.equals(java.get(at).whole)) {
        continue;
      }
      int number = entry.tag >>> 3;
      if (message.getDescriptorForType().getOptions().getMessageSetWireFormat()) {
        List<Entry> item = split(entry.body);
        number = item.get(0).body.newCodedInput().readInt32();
        entry = item.get(1);
      }
      if (!sameChild(entry, message, fields.get(number), index)) {
        return false;
      }
    }
    return expected.endsWith(unknown)
        || UnknownFieldSet.parseFrom(unknown).equals(message.getUnknownFields());
  }

  private static boolean sameChild(Entry entry, Message parent, FieldDescriptor field, int index)
      throws IOException {
    if (field == null || field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
      return false;
    }
    Object value = parent.getField(field);
    if (!field.isMapField()) {
      return same(entry.body, (Message) (field.isRepeated() ? ((List<?>) value).get(index) : value));
    }
    for (Object pair : (List<?>) value) {
      if (same(entry.body, (MapEntry<?, ?>) pair)) {
        return true;
      }
    }
    return false;
  }

  private static List<Entry> split(ByteString data) throws IOException {
    List<Entry> entries = new ArrayList<>();
    CodedInputStream input = data.newCodedInput();
    while (!input.isAtEnd()) {
      int start = input.getTotalBytesRead();
      int tag = input.readTag();
      ByteString body;
      if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        body = input.readBytes();
      } else {
        int inside = input.getTotalBytesRead();
        input.skipField(tag);
        boolean group = WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_START_GROUP;
        int endTag = group ? CodedOutputStream.computeUInt32SizeNoTag(tag) : 0;
        body = data.substring(inside, input.getTotalBytesRead() - endTag);
      }
      entries.add(new Entry(tag, data.substring(start, input.getTotalBytesRead()), body));
    }
    return entries;
  }
}
