"""A testee on plain `google.protobuf`, to learn which failures are the back end's.

Usage: plain_testee FOLDER_OF_PB2_MODULES
"""

import importlib
import sys
from pathlib import Path

from google.protobuf import descriptor_pool, json_format, message_factory, text_format

from tests.conformance.protocol import serve


def main(folder):
    sys.path.insert(0, str(folder))
    for path in sorted(folder.glob("*_pb2.py")):
        importlib.import_module(path.stem)
    wire = importlib.import_module("conformance_pb2")

    def respond(request):
        found = descriptor_pool.Default().FindMessageTypeByName(request.message_type)
        message = message_factory.GetMessageClass(found)()
        try:
            if request.HasField("protobuf_payload"):
                message.ParseFromString(request.protobuf_payload)
            elif request.HasField("json_payload"):
                lax = request.test_category == wire.JSON_IGNORE_UNKNOWN_PARSING_TEST
                json_format.Parse(request.json_payload, message, lax)
            elif request.HasField("text_payload"):
                text_format.Parse(request.text_payload, message)
        except Exception as error:
            return {"parse_error": ascii(error)}
        try:
            if request.requested_output_format == wire.JSON:
                return {"json_payload": json_format.MessageToJson(message)}
            if request.requested_output_format == wire.TEXT_FORMAT:
                unknown = request.print_unknown_fields
                text = text_format.MessageToString(
                    message, print_unknown_fields=unknown
                )
                return {"text_payload": text}
            return {"protobuf_payload": message.SerializeToString()}
        except Exception as error:
            return {"serialize_error": ascii(error)}

    def answer(data):
        response = respond(wire.ConformanceRequest.FromString(data))
        return wire.ConformanceResponse(**response).SerializeToString()

    serve(answer)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
