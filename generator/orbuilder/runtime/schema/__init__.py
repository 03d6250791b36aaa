"""What the runtime knows of a schema: layouts, value types and enums."""
