"""Finds the generated class, accessor or constant that goes with a descriptor."""

import functools

from tests.java import recording
from tests.java.recording import Value
from tests.support.rebuild import java_stem, message_classes


class Schema:
    def __init__(self, package, *modules):
        """Programs start from the messages of the first module."""
        self.package = package
        self.module = modules[0]
        classes = message_classes(self.module)
        self.roots = [cls for cls in classes if cls.__name__ != "Fragile"]
        self._classes = {}
        self._extensions = {}
        for module in modules:
            self._add(recording.module_of(module))
            for cls in message_classes(module):
                self._add(recording.class_of(cls))

    def _add(self, scope):
        kinds = (self.package.Extension, self.package.RepeatedExtension)
        for name, member in vars(scope.python).items():
            if isinstance(member, kinds):
                extension = recording.constant(scope, name)
                self._extensions[member.getDescriptor()] = extension
            elif isinstance(member, type) and name != "Builder":
                if hasattr(member, "getDescriptorForType") and "OrBuilder" not in name:
                    full_name = member.getDescriptor().full_name
                    self._classes[full_name] = recording.class_of(member)

    def class_of(self, descriptor):
        return self._classes[descriptor.full_name]

    def fields_of(self, descriptor):
        extensions = [e for e in self._extensions if e.containing_type == descriptor]
        return [*descriptor.fields, *extensions]

    def extension(self, field):
        return self._extensions[field]

    def registry(self):
        registry = self.package.ExtensionRegistry.newInstance()
        self.module.registerAllExtensions(registry)
        return Value("R" + recording.module_of(self.module).token[1:], registry)

    def field(self, field):
        if field.is_extension:
            return Value(f"X {self.extension(field).token}", field)
        owner = self.class_of(field.containing_type)
        return Value(f"F{field.name} {owner.token}", field)

    def oneof(self, oneof):
        owner = oneof.containing_type
        index = list(owner.oneofs).index(oneof)
        return Value(f"O{index} {self.class_of(owner).token}", oneof)

    def enum_value(self, value):
        return Value(f"V{value.name} {self.class_of(value.type).token}", value)

    def stem(self, field):
        return _stem(self.class_of(field.containing_type).python.Builder, field)


@functools.cache
def _stem(builder, field):
    stem = java_stem(field)
    forms = (f"{stem}{field.number}", f"{stem}_", stem)
    return next(form for form in forms if hasattr(builder, f"clear{form}"))
