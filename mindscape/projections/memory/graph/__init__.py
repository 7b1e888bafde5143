"""The graph: a row for each finding, as its event has it. Entities and facts are combined on read."""
