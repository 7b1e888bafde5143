"""Prints the schema, for `make schema`."""

from mindscape.graphql.schema import schema

if __name__ == "__main__":
    print(schema.as_str())
