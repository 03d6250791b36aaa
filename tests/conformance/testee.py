"""A testee on generated bindings. Usage: testee PACKAGE_FOLDER LARGE_SIZE"""

import importlib
import sys
import traceback
from pathlib import Path

from tests.support.bindings import import_package
from tests.support.rebuild import message_classes, modules_of, rebuilt


class Testee:
    def __init__(self, package):
        self.package = package
        self.wire = package.Conformance
        self.registry = package.ExtensionRegistry.newInstance()
        self.classes = {}
        for module in modules_of(package):
            module.registerAllExtensions(self.registry)
            for cls in message_classes(module):
                self.classes[cls.getDescriptor().full_name] = cls

    def answer(self, data):
        try:
            response = self.respond(self.wire.ConformanceRequest.parseFrom(data))
        except Exception:
            response = {"runtime_error": traceback.format_exc()}
        return bytes(self.wire.ConformanceResponse(**response))

    def respond(self, request):
        try:
            parsed = self.parse(request)
        except self.package.InvalidProtocolBufferException as error:
            return {"parse_error": ascii(error)}
        fresh, edited = rebuilt(parsed), rebuilt(parsed, in_place=True)
        assert parsed == fresh == edited
        assert hash(parsed) == hash(fresh) == hash(edited)
        # setUnknownFields sorts, as in Java, and the suite wants the arrival order.
        message = edited if parsed.getUnknownFields().asMap() else fresh
        if request.requested_output_format is self.wire.WireFormat.JSON:
            try:
                return {"json_payload": message.toJson()}
            except ValueError as error:
                return {"serialize_error": ascii(error)}
        if request.requested_output_format is self.wire.WireFormat.TEXT_FORMAT:
            unknown = request.print_unknown_fields
            return {"text_payload": str(message) if unknown else message.toText()}
        assert bytes(fresh) == bytes(edited) or message is edited
        return {"protobuf_payload": message.toByteArray()}

    def parse(self, request):
        cls = self.classes[request.message_type]
        if request.hasJsonPayload():
            category = self.wire.TestCategory.JSON_IGNORE_UNKNOWN_PARSING_TEST
            lax = request.test_category is category
            return cls.parseJson(request.json_payload, ignoringUnknownFields=lax)
        if request.hasTextPayload():
            return cls.parseText(request.text_payload)
        return cls.parseFrom(request.protobuf_payload, self.registry)


def serve(answer):
    """The runner sends requests on stdin, each after its length."""
    while header := sys.stdin.buffer.read(4):
        response = answer(sys.stdin.buffer.read(int.from_bytes(header, "little")))
        sys.stdout.buffer.write(len(response).to_bytes(4, "little") + response)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    bindings = import_package(Path(sys.argv[1]))
    limits = importlib.import_module("._runtime.limits", bindings.__name__)
    limits.large_size = int(sys.argv[2])
    serve(Testee(bindings).answer)
