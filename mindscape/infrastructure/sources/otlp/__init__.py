"""OTLP trace exports, in protobuf and JSON."""
