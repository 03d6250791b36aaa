"""The reference site: the model, and the runtime's own classes, as static pages."""
